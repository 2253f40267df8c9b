import pytest
from streamlit.runtime.scriptrunner import StopException

from qlearning import InputError
from qlearning.ui.parts.channel import Channel


def test_each_edit_applies_once_though_one_is_refused_and_one_interrupted():
    applied, troubles = [], {2: InputError("no"), 3: StopException()}

    def apply(edit):
        if trouble := troubles.pop(edit["number"], None):
            raise trouble
        applied.append(edit["number"])

    channel = Channel(editors={"board": apply})
    message = {"client": "tab", "edits": [{"to": "board", "number": number} for number in (1, 2, 3, 4)]}
    with pytest.raises(StopException):
        channel.receive(message)
    channel.receive(message)
    channel.receive(message)
    assert (applied, channel.receipt("board")["applied"]) == ([1, 3, 4], 4)


def test_an_edit_that_comes_before_its_editor_is_drawn_waits_for_it():
    applied, channel = [], Channel()
    channel.receive({"client": "tab", "edits": [{"to": "sheet", "number": 1}, {"to": "gone", "number": 2}]})
    assert channel.applied == 0
    channel.editors["sheet"] = lambda edit: applied.append(edit["number"])
    channel.catch_up()
    assert (applied, channel.applied) == ([1], 1)
    channel.catch_up(page_is_whole=True)
    assert (applied, channel.applied) == ([1], 2)
