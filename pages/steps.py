from qlearning.ui import shell
from qlearning.ui.pages import steps_page

shell.enter(steps_page.show)
