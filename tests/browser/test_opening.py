from playwright.sync_api import expect

from qlearning import load

ROOMS = "R = np.array([[-1, 0, -1, 0], [0, -1, 100, -1], [-1, 0, 100, -1], [0, -1, -1, -1]])"


def opened(visitor):
    visitor.use()
    return load(visitor.link())


def add(visitor, label, name):
    field = visitor.page.get_by_role("dialog").get_by_role("combobox", name=label)
    field.fill(name)
    visitor.page.get_by_role("option", name=name).first.click()
    visitor.page.get_by_role("dialog").get_by_text("Open your own problem").click()
    visitor.settle()


def test_a_preview_finds_the_goal_and_sets_places_and_numbering(visit):
    visitor = visit()
    visitor.paste(f"import numpy as np\ngamma = 0.8\n{ROOMS}\nQ = np.zeros((4, 4))")
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("The reward of 100 is for entering node “2”")
    expect(dialog).to_contain_text("Skipped the code outside line 3")
    dialog.get_by_role("radiogroup").get_by_text("1").click()
    expect(dialog).to_contain_text("entering node “3”")
    add(visitor, "Start", "nowhere")
    expect(dialog.get_by_role("alert")).to_contain_text("The start “nowhere” is not a node")
    add(visitor, "Start", "4")
    graph = opened(visitor)
    assert (graph.nodes, graph.start, graph.goals, graph.numbers) == (("1", "2", "3", "4"), "4", ("3",), "reward")


def test_answers_belong_to_one_input_and_a_map_gets_diagonals(visit):
    visitor = visit()
    dialog = visitor.page.get_by_role("dialog")
    visitor.paste(ROOMS)
    expect(dialog).to_contain_text("with rewards")
    dialog.locator("textarea").fill("[[0, 4, 9, 0], [4, 0, 2, 0], [9, 2, 0, 7], [0, 0, 7, 0]]")
    visitor.click("Preview")
    expect(dialog).to_contain_text("A graph of 4 nodes and 8 edges, with costs")
    dialog.locator("textarea").fill("type octile\nheight 2\nwidth 3\nmap\n...\n..@\n")
    visitor.click("Preview")
    add(visitor, "Goals", "0,2")
    maze = opened(visitor)
    assert (maze.rows, maze.diagonals) == (("S.G", ".G#"), True)
