from qlearning.ui import plan_page, shell

shell.enter(plan_page.show)
