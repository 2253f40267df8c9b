"""Tables in brackets: printed arrays, and literals of MATLAB, R, C and the like. They are only split into tokens."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from qlearning.files.tables import MOST_CELLS, check_rows
from qlearning.problems import InputError, limits

MAKERS = {"array", "asarray", "matrix", "mat", "asmatrix", "tensor", "DataFrame", "list", "add_weighted_edges_from"}
CODE_SEARCHED = 200_000  # characters before a table, or between two
_OPENING = re.compile(
    r"""^[ \t]*(?:>>>?[ \t]*|(?:In[ ]|Out)\[\d+\]:[ \t]*)?
    (?:(?:[\w:<>\[\]*]{1,60}[ \t]+){0,5}?\*?(?P<name>[\w.]{1,60})
       (?:[ \t]*\[[\w +]*\])*[ \t]*(?::[^=\n]{0,60})?(?:=|<-)\s*
       (?:new[ ]\w+[\[\] ]+\s*)?)?
    (?P<calls>(?:[\w.]{1,60}\(\s*){0,4})(?P<open>[\[{]|(?<![\w.])\((?=\s*(?:[(\[]|['"\d-][^()\n]{0,200},))|"{3}|'{3})""",
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r"""[ \t]*(?:
      (?P<skip>(?:\#|%|//)[^\n]*|/\*(?s:.{0,500}?)\*/|\.\.\.[ \t]*\n(?![ \t]*\[)|\\\n)
    | (?P<open>[\[({]) | (?P<close>[\])}]) | (?P<mark>[,;:\n])
    | (?P<string>"[^"\n]*"|'[^'\n]*'|“[^”\n]*”|‘[^’\n]*’)
    | (?P<sign>[+-]?)(?:float|np\.(?:float|int)\d*)\(["']?(?P<wrapped>[^()"'\n]*)["']?\)
    | (?P<word>[^\s\[\](){},;:\#%]+) | (?P<other>.))""",
    re.VERBOSE,
)
_HARMLESS_TAIL = re.compile(
    r"(?:[ \t);]|,\s*(?:dtype\s*=\s*)?[\w.'\"]*|\s*\)|\.astype\([\w.'\"]+\))*+(?:(?:#|%|//|/\*).*)?(?:\n|$)"
)
_MATRIX_OF_TEXT = re.compile(r"""\b(mat(?:rix)?\(\s*)["']([^"'\[\]]*)["']""")  # np.matrix("1 2; 3 4")
_R_MATRIX = re.compile(r"\bmatrix\(\s*(?:data\s*=\s*)?c\(([^()]*)\)([^()]*)\)")
_R_ROWS = re.compile(r"\brbind\(((?:\s*c\([^()]*\)\s*,?)+)\s*\)")


class Written(NamedTuple):
    """A value that is written out in code."""

    value: Any
    name: str
    first_line: int
    last_line: int
    changed_on: int = 0  # the line of code that goes on to change it
    undirected: bool = False


def plain_word(word: str) -> str:
    """A number without its module or its type's suffix. The greatest integer stands for infinity."""
    word = re.sub(r"^([+-]?)(?:np|numpy|math)\.|^([+-]?[\d.]+)[fFL]$", r"\1\2", word)
    return re.sub(r"(?:sys\.maxsize|INT_MAX|(?:Integer|Double)\.MAX_VALUE)$", "inf", word)


def line_of(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def written_in(text: str) -> Iterator[Written]:
    """Each bracket that is assigned to a name, or that starts a table on a line of its own."""
    if not re.search(r"[\[{(]|\"{3}|'{3}", text[:CODE_SEARCHED]):
        return
    text, position = _with_plain_brackets(text), 0
    for _ in range(200):
        if not (opening := _OPENING.search(text, position, position + CODE_SEARCHED)):
            return
        start, position, name = opening.start("open"), opening.end(), opening["name"] or ""
        first = not re.search(r"(?m)^[ \t]*(?!#|%|//|import |from \S+ import )\S", text[: opening.start()])
        if not (name or first or re.match(r"\[\s*[\[(]", text[start : start + 80])):
            continue
        if not set(re.findall(r"(\w+)\(", opening["calls"])) <= MAKERS:
            continue
        value: Any
        if len(quotes := opening["open"]) == 3:
            value = text[position:].partition(quotes)[0]
            value, position = value.removeprefix("\\"), position + len(value) + 3
            changed = 0
        else:
            value, position = _parse(text, start)
            if first and isinstance(value, tuple) and not any(isinstance(item, list | tuple) for item in value):
                value, position = _parse(f"[{text[start:]}\n]", 0)[0], len(text)  # bare tuples, one after another
            changed = _changed_on(text, position, name)
        yield Written(value, name, line_of(text, opening.start()), line_of(text, position), changed)


def _changed_on(text: str, end: int, name: str) -> int:
    if not (tail := _HARMLESS_TAIL.match(text, end)):
        return line_of(text, end)
    name, assigned = re.escape(name), r"[ \t]*(?:[-+*/]?=(?!=)|<-)"
    part = r"(?:\[[^\[\]\n]*\]|\([^()\n]*\))+"
    changes = rf"^[ \t]*{name}{assigned}(?!\s*[\[{{])"
    changes += rf"|\bdiag\({name}\){assigned}|\b{name}(?:{part}{assigned}|\.(?:append|push))"
    change = name and re.compile(changes, re.MULTILINE).search(text, tail.end(), tail.end() + CODE_SEARCHED)
    return line_of(text, change.start()) if change else 0


def _with_plain_brackets(text: str) -> str:
    text = _MATRIX_OF_TEXT.sub(r"\1[\2]", text) if "mat" in text else text
    if "c(" not in text:
        return text
    text = _R_ROWS.sub(lambda rows: "[" + rows[1].replace("c(", "[").replace(")", "]") + "]", text)
    return _R_MATRIX.sub(_r_matrix, text)


def _r_matrix(call: re.Match[str]) -> str:
    """R fills a matrix column by column, unless byrow is set."""
    cells = [cell.strip() for cell in re.sub(r"#.*", "", call[1]).split(",")]
    given = [part.replace(" ", "").strip().rpartition("=") for part in call[2].split(",")[1:]]
    named = {name: value for name, _, value in given if name}
    free = [name for name in ("nrow", "ncol", "byrow") if name not in named]
    named |= zip(free, (value for name, _, value in given if not name), strict=False)
    sizes = {name: int(size) for name, size in named.items() if re.fullmatch(r"[1-9]\d{0,8}", size)}
    height = sizes.get("nrow") or len(cells) // sizes.get("ncol", len(cells) + 1)
    width = sizes.get("ncol") or len(cells) // (height or 1)
    if height * width != len(cells):
        raise InputError(f"The {len(cells):,} values of matrix() do not fill its nrow and ncol, given as numbers.")
    by_row = named.get("byrow") in ("TRUE", "T")
    rows = (cells[row * width : (row + 1) * width] if by_row else cells[row::height] for row in range(height))
    return "[" + ",".join(f"[{','.join(row)}]" for row in rows) + "\n" * call[0].count("\n") + "]"


class _Group:
    """One pair of brackets being read. Semicolons and line ends may divide it into MATLAB's rows."""

    def __init__(self, bracket: str) -> None:
        self.bracket, self.keyed = bracket, False
        self.items: list[Any] = []
        self.breaks: list[int] = []

    def finish(self, outermost: bool) -> Any:
        items = self.items
        if self.keyed:
            if len(items) % 2:
                raise InputError("A key in the dictionary has no value.")
            keys = (tuple(key) if isinstance(key, list) else key for key in items[::2])
            try:
                return dict(zip(keys, items[1::2], strict=True))
            except TypeError:
                raise InputError("A key in the dictionary is neither a name nor a pair of names.") from None
        if outermost and self.bracket == "[" and all(type(item) is str for item in items):
            edges = [0, *self.breaks, len(items)]
            return [items[a:b] for a, b in itertools.pairwise(edges) if a < b]
        return tuple(items) if self.bracket == "(" else items


class _Quoted(str):
    __slots__ = ()


def _parse(text: str, position: int) -> tuple[Any, int]:
    stack: list[_Group] = []
    for count, token in enumerate(_TOKEN.finditer(text, position)):
        kind = token.lastgroup
        if kind == "word":
            word = token["word"]
            if word == "...":
                raise InputError("The array was printed with “...” in place of some values. Print all of it.")
            stack[-1].items.append(plain_word(word) if word[-1].isalpha() else word)
        elif kind == "mark":
            if token["mark"] == ":":
                stack[-1].keyed = True
            elif token["mark"] != "," and len(stack) == 1:
                stack[0].breaks.append(len(stack[0].items))
        elif kind == "open":
            stack.append(_Group(token["open"]))
            if len(stack) > limits.NESTING:
                raise InputError(f"The brackets nest more than {limits.NESTING} deep.")
            check_rows(len(stack[0].items) if len(stack) > 1 else 0)
        elif kind == "close":
            group = stack.pop()
            if group.bracket + token["close"] not in ("[]", "()", "{}"):
                raise InputError(f"Line {line_of(text, token.end())} closes {group.bracket} with {token['close']}.")
            value = group.finish(outermost=not stack)
            if not stack:
                return value, token.end()
            stack[-1].items.append(value)
        elif kind == "string":
            stack[-1].items.append(_Quoted(token["string"][1:-1]))
        elif kind == "wrapped":
            stack[-1].items.append(token["sign"] + token["wrapped"])
        if count > MOST_CELLS:
            raise InputError("The literal is too large. Save the table as CSV.")
    raise InputError(f"The bracket on line {line_of(text, position)} is never closed.")
