"""Links and experiment files. Both hold the same versioned document."""

import base64
import json
import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from qlearning.experiment.comparison_setup import ComparisonSetup
from qlearning.experiment.spec import Earlier, Experiment
from qlearning.learning.settings import Settings
from qlearning.presets import PRESETS
from qlearning.problems import KINDS, InputError, Problem, limits, toy_text

VERSION = 2
LONGEST_LINK = 7000  # characters; servers and mail programs cut longer ones
LINK_BYTES = 2 * 2**20  # unpacked: a maze of the greatest size fits
PACKED_BYTES = 128 * 2**20  # unpacked: a graph of the greatest size fits
# Examples too large for a link, which a document names instead. So their rows can never change.
NAMED = ("taxi", "gambler")
_LINK = re.compile(r"(?:\S*[?&])?x=([^&#\s]*)(?:[&#]\S*)?")
_OURS = re.compile(r'"format"\s*:\s*"qlearning"|"problem"\s*:\s*\{\s*"(kind|numbers|edges|rows|goals|gamma|bumps)"')
_DAMAGED = "The link is damaged, perhaps cut short when it was copied. Ask for it again."


class Document(NamedTuple):
    experiment: Experiment
    setup: ComparisonSetup | None = None


def _json(document: Document, **style: Any) -> str:
    experiment, setup = document
    content = {
        "format": "qlearning",
        "version": VERSION,
        "problem": _fields(experiment.problem),
        "settings": experiment.settings.given(),
    }
    if experiment.earlier:
        content["earlier"] = [{"problem": _fields(problem), "until": until} for problem, until in experiment.earlier]
    return json.dumps(content | ({"comparison": setup.fields()} if setup else {}), ensure_ascii=False, **style)


def _fields(problem: Problem) -> dict[str, Any]:
    kept = {"kind", "numbers", *problem.changed()}
    fields = {name: value for name, value in problem.fields().items() if name in kept}
    for name in NAMED:
        if fields.get("rows") == _rows_of(name):
            fields["rows"] = name
    return fields


def _rows_of(example: str) -> Any:
    return PRESETS[example].experiment.problem.fields()["rows"]


def _content_of(document: Document) -> Sequence[Any]:
    """The problem's edges or rows. Rows of text are laid out one under another, so that a maze can be seen."""
    problem = document.experiment.problem
    return getattr(problem, problem.content)


def pack(document: Document) -> str:
    """The document as one word that is safe in an address."""
    return f"{VERSION}.{squeezed(_json(document, separators=(',', ':')).encode())}"


def unpack(token: str, most_bytes: int = LINK_BYTES) -> Document:
    version, _, packed = token.partition(".")
    if not (version.isdecimal() and len(version) < 5):
        raise InputError(_DAMAGED)
    _check_version(int(version))
    return _document(_content(unsqueezed(packed, most_bytes)))


def squeezed(data: bytes) -> str:
    packed = zlib.compress(data, 9 if len(data) < 4000 else 2 if len(data) > LINK_BYTES else 6)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def unsqueezed(packed: str, most_bytes: int = LINK_BYTES) -> bytes:
    try:
        inflater = zlib.decompressobj()
        data = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), most_bytes)
    except ValueError, zlib.error:
        raise InputError(_DAMAGED) from None
    if not inflater.eof:
        too_large = f"The link unpacks to more than the limit of {most_bytes >> 20} MB."
        raise InputError(too_large if len(data) == most_bytes else _DAMAGED)
    return data


def fits_link(token: str) -> bool:
    if len(token) > LONGEST_LINK:
        return False
    return len(zlib.decompress(base64.urlsafe_b64decode(token.partition(".")[2] + "=="))) < LINK_BYTES


def query(document: Document) -> str | None:
    """A share link's query string, or None if the document is too large for one."""
    if len(_content_of(document)) > 100_000:  # not worth packing to find out
        return None
    token = pack(document)
    return f"?x={token}" if fits_link(token) else None


def from_link(text: str) -> Document | None:
    link = _LINK.fullmatch(text.strip()) if len(text) < 3 * LONGEST_LINK and "x=" in text else None
    return unpack(link[1]) if link else None


def to_file(document: Document) -> str:
    text = _json(document, indent=1 if isinstance(next(iter(_content_of(document)), None), str) else None)
    if len(text.encode()) >= limits.FILE_BYTES:  # packed, so that it can be opened again
        text = json.dumps({"format": "qlearning", "version": VERSION, "packed": pack(document)})
    return text + "\n"


def from_file(text: str) -> Document | None:
    if "{" not in text[:200] or not _OURS.search(text):
        return None
    content = _content(text)
    return unpack(str(content["packed"]), PACKED_BYTES) if "packed" in content else _document(content)


def _content(data: str | bytes) -> dict[str, Any]:
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"The experiment is damaged{place}.") from None
    if not isinstance(content, dict) or not isinstance(content.get("version"), int):
        raise InputError("The experiment is damaged: it has no format version.")
    _check_version(content["version"])
    return content


def _check_version(version: int) -> None:
    if not 1 <= version <= VERSION:
        raise InputError(f"This is format version {version}, and this release reads up to {VERSION}. Upgrade it.")


def _document(content: dict[str, Any]) -> Document:
    problem, settings, setup = (content.get("problem"), content.get("settings", {}), content.get("comparison", {}))
    if not (isinstance(problem, dict) and isinstance(settings, dict) and isinstance(setup, dict)):
        raise InputError("The experiment is damaged: its problem or settings are missing.")
    if content["version"] == 1:
        problem = _from_version_1(problem)
    earlier = content.get("earlier", [])
    if not isinstance(earlier, list) or not all(
        isinstance(each, dict) and _is_step(each.get("until")) for each in earlier
    ):
        raise InputError("The experiment is damaged: it does not say when its earlier worlds changed.")
    worlds = tuple(Earlier(_problem(each.get("problem")), each["until"]) for each in earlier)
    return Document(
        Experiment(_problem(problem), Settings(**settings), worlds), ComparisonSetup(**setup) if setup else None
    )


def _is_step(number: Any) -> bool:
    return isinstance(number, int) and 0 <= number <= 10**12


def _problem(fields: Any) -> Problem:
    if not isinstance(fields, dict) or (kind := KINDS.get(str(fields.get("kind")))) is None:
        raise InputError("The experiment is damaged: it is not a graph, a maze or an MDP.")
    return kind(**fields | ({"rows": _rows_of(fields["rows"])} if fields.get("rows") in NAMED else {}))


def _from_version_1(problem: dict[str, Any]) -> dict[str, Any]:
    """Version 1 held a Gymnasium environment as its nested table. All else reads as it did."""
    if problem.get("kind") != "transitions":
        return problem
    try:
        return toy_text.from_table(problem["outcomes"], problem["starts"]).fields() | {"gamma": problem.get("gamma")}
    except KeyError, TypeError, ValueError, OverflowError:
        raise InputError("The experiment is damaged: its table of transitions cannot be read.") from None
