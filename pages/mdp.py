from qlearning.ui import shell
from qlearning.ui.pages import mdp_page

shell.enter(mdp_page.show)
