from qlearning.ui import shell
from qlearning.ui.pages import plan_page

shell.enter(plan_page.show)
