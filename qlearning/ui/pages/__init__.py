"""The pages, in the order of the navigation bar. Each is drawn by `show` in its module NAME_page."""

from typing import NamedTuple


class Page(NamedTuple):
    title: str
    icon: str
    #: An editor is named after the kind of problem that it edits, and its workspace starts on this example.
    first_example: str | None = None


PAGES = {
    "maze": Page("Maze", "grid_on", "trap-maze"),
    "graph": Page("Graph", "share", "seven-nodes"),
    "mdp": Page("MDP", "account_tree", "race-car"),
    "plan": Page("Plan", "calculate"),
    "compare": Page("Compare", "stacked_line_chart"),
    "steps": Page("Steps", "footprint"),
    "check": Page("Check", "fact_check"),
}
FIRST_EXAMPLES = {kind: page.first_example for kind, page in PAGES.items() if page.first_example}
