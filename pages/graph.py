from qlearning.ui import shell
from qlearning.ui.pages import graph_page

shell.enter(graph_page.show)
