from qlearning.ui import shell
from qlearning.ui.pages import check_page

shell.enter(check_page.show)
