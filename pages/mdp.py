from qlearning.ui import mdp_page, shell

shell.enter(mdp_page.show)
