"""The manual's examples are run as they stand."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from qlearning import load
from qlearning.cli import main
from qlearning.learning.settings import ALGORITHMS, Settings
from qlearning.presets import PRESETS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    found = [(page, re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)) for page in PAGES]
    return [pytest.param(texts, id=page.name) for page, texts in found if texts]


@pytest.mark.parametrize("examples", blocks("pycon"))
def test_python_examples(examples):
    session = doctest.DocTestParser().get_doctest("\n".join(examples), {}, "docs", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(session)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("examples", blocks("console"))
def test_command_line_examples(examples, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(examples), re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "cat":
            Path(arguments[0]).write_text(shown, "utf-8")
        else:
            main(arguments)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            printed = "".join(capsys.readouterr())
            assert doctest.OutputChecker().check_output(shown, printed, flags), printed


@pytest.mark.parametrize("examples", blocks("text problem"))
def test_file_examples(examples):
    assert all(load(text).model.moves for text in examples)


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_every_learner_setting_and_example_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in [*ALGORITHMS, *Settings.model_fields, *PRESETS] if f"`{name}`" not in manual] == []


def test_the_course_has_a_link_to_every_example():
    links = re.findall(r"^\[(\S+) on \w+\]: (\S+)$", (ROOT / "docs" / "course.md").read_text("utf-8"), re.MULTILINE)
    assert {name for name, _ in links} == set(PRESETS)
    assert [name for name, link in links if load(link) != load(name)] == []
