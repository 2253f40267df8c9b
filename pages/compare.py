from qlearning.ui import shell
from qlearning.ui.pages import compare_page

shell.enter(compare_page.show)
