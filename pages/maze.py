from qlearning.ui import shell
from qlearning.ui.pages import maze_page

shell.enter(maze_page.show)
