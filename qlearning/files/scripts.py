"""The tables that Python source writes out. It is parsed, and never run."""

import ast
import re
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from qlearning.files.brackets import MAKERS, Written, plain_word
from qlearning.files.numerals import is_number

LONGEST = 100_000  # characters: a syntax tree takes a hundred times the memory of its source
_STATEMENT = re.compile(r"^[ \t]*(?:import \w|def \w|[\w.]+[ \t]*(?:=|\(|:[^\n=]{1,60}=))", re.MULTILINE)
_EDGE_CALL = re.compile(
    r"[ \t]*((?:[\w.]+\.)?add_?edge\(.*\)|\w+ ?= ?nx\..*\))[ \t]*;?[ \t]*(?://.*|#.*)?", re.IGNORECASE
)
_KEEPING = MAKERS | {"astype", "copy", "tolist", "dedent", "strip", "split", "splitlines", "Graph", "DiGraph", "print"}
_CHANGING = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "update", "clear", "fill"}
_CHANGING |= {"fill_diagonal", "remove_edge", "remove_node", "remove_edges_from", "remove_nodes_from"}
_ADDING = {"addedge", "addedgesfrom", "addweightededgesfrom"}


def written_in(text: str) -> list[Written]:
    """Each list, dictionary or block of text, and each graph that is built edge by edge."""
    if len(text) > LONGEST or not _STATEMENT.search(text):
        return []
    lines = ["" if line.startswith(("%", "!")) else line for line in text.split("\n")]  # a notebook's commands
    edge_calls = [call[1] if (call := _EDGE_CALL.fullmatch(line)) else "" for line in lines]  # alike in C and Java
    for source in (lines, edge_calls):
        try:
            with warnings.catch_warnings(action="ignore"):
                return list(_Script(ast.parse(textwrap.dedent("\n".join(source)))).written())
        except SyntaxError, ValueError, RecursionError, MemoryError:
            continue
    return []


def _called(node: ast.AST | None) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _adds_edges(node: ast.AST | None) -> bool:
    return _called(node).replace("_", "").lower() in _ADDING


def _is_plain(node: ast.expr) -> bool:
    """Whether its value needs no code to be run. A fraction is read as the text that it is."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Div)
    if isinstance(node, ast.Call):
        return len(node.args) == 1 and bool(re.fullmatch(r"(float|int)\d*", _called(node)))
    return not isinstance(node, ast.Subscript | ast.Starred | ast.IfExp | ast.ListComp | ast.DictComp | ast.JoinedStr)


def _root(node: ast.AST) -> str:
    """R, for R[0][1] and for R.T[0]."""
    while isinstance(node, ast.Subscript | ast.Call | ast.Attribute) and not ast.unparse(node).startswith("self."):
        node = node.func if isinstance(node, ast.Call) else node.value
    return ".".join(re.findall(r"\w+", ast.unparse(node))[:2])


class _Script:
    def __init__(self, tree: ast.Module) -> None:
        self.parent = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self.assigned: dict[str, list[ast.expr]] = defaultdict(list)
        self.changed_on: dict[str, int] = {}
        self.edge_calls: dict[str, list[ast.Call]] = defaultdict(list)
        for node in sorted((n for n in self.parent if isinstance(n, ast.expr)), key=lambda n: (n.lineno, n.col_offset)):
            self._note(node)

    def _note(self, node: ast.expr) -> None:
        statement = self.parent[node]
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            if isinstance(node, ast.Subscript) or isinstance(statement, ast.AugAssign):
                self.changed_on.setdefault(_root(node), node.lineno)
            elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                self.assigned[ast.unparse(node)].append(statement.value)
        elif isinstance(node, ast.Call):
            owner = _root(node.func.value) if isinstance(node.func, ast.Attribute) else ""
            if _adds_edges(node):
                self.edge_calls[owner].append(node)
            elif _called(node) in _CHANGING:
                changed = _root(node.args[0]) if _called(node) == "fill_diagonal" and node.args else owner
                self.changed_on.setdefault(changed, node.lineno)

    def written(self) -> Iterator[Written]:
        graphs = {name: graph for name, calls in self.edge_calls.items() if (graph := self._graph(name, calls))}
        yield from graphs.values()
        added = {ast.unparse(call.args[0]) for name in graphs for call in self.edge_calls[name] if call.args}
        for node, parent in self.parent.items():
            block = isinstance(node, ast.Constant) and isinstance(node.value, str) and not isinstance(parent, ast.Expr)
            inner = isinstance(parent, ast.List | ast.Tuple | ast.Dict | ast.Set | ast.Subscript | ast.For)
            if (block or isinstance(node, ast.List | ast.Tuple | ast.Dict)) and not (inner or _adds_edges(parent)):
                assert isinstance(node, ast.expr)
                if (found := self._literal(node)) and found.name not in added:
                    yield found

    def _outermost(self, node: ast.AST) -> ast.AST:
        """The whole of np.array(node).astype(int), and of other calls that leave the values as they are."""
        while True:
            parent = self.parent[node]
            call = self.parent[parent] if isinstance(parent, ast.Attribute) else parent
            if _called(call) not in _KEEPING:
                return node
            node = call

    def _literal(self, node: ast.expr) -> Written | None:
        value, whole = self._value(node), self._outermost(node)
        holder = statement = self.parent[whole]
        while isinstance(statement, ast.expr):
            statement = self.parent[statement]
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            name = ast.unparse(statement.targets[0] if isinstance(statement, ast.Assign) else statement.target)
        elif isinstance(statement, ast.keyword | ast.Return | ast.Expr):
            name = getattr(statement, "arg", None) or ""
        else:
            return None
        items = [*node.values] if isinstance(node, ast.Dict) else getattr(node, "elts", [])
        if not (all(map(_is_plain, items)) or any(isinstance(item, ast.List | ast.Tuple | ast.Dict) for item in items)):
            return None
        if isinstance(value, str) and (isinstance(holder, ast.expr) or not name):
            return None
        if _called(whole) == "DataFrame":
            value = self._labelled(value, whole)
        worked_out = [part.lineno for part in ast.walk(node) if isinstance(part, ast.expr) and not _is_plain(part)]
        changed = node.lineno if isinstance(holder, ast.expr) else min(worked_out, default=self._changed(name))
        return Written(value, name, node.lineno, node.end_lineno or 0, changed, _called(whole) == "Graph")

    def _labelled(self, value: Any, frame: Any) -> Any:
        """A DataFrame's rows under their header."""
        given = {keyword.arg: self._value(keyword.value) for keyword in frame.keywords}
        if isinstance(value, dict) and all(isinstance(column, list) for column in value.values()):
            given["columns"], value = list(value), [list(row) for row in zip(*value.values(), strict=True)]
        header, side = given.get("columns"), given.get("index")
        if not (
            isinstance(header, list) and isinstance(value, list) and all(isinstance(r, list | tuple) for r in value)
        ):
            return value
        if isinstance(side, list):
            return [["", *header], *([label, *row] for label, row in zip(side, value, strict=True))]
        return [header, *value]

    def _changed(self, name: str) -> int:
        """The first line that alters a variable, or assigns something worked out from it."""
        lines = [
            value.lineno
            for value in self.assigned.get(name, ())
            for part in ast.walk(value)
            if isinstance(part, ast.Name | ast.Attribute)
            and ast.unparse(part) == name
            and self._outermost(part) is not value
        ]
        return min([*lines, self.changed_on[name]] if name in self.changed_on else lines, default=0)

    def _value(self, node: ast.expr | None, follow: bool = True) -> Any:
        """Whatever is not a plain value stays as its source, which a reader then refuses by name."""
        match node:
            case ast.Constant(value):
                return value
            case ast.List(items) | ast.Set(items):
                return [self._value(item, follow) for item in items]
            case ast.Tuple(items):
                return tuple(self._value(item, follow) for item in items)
            case ast.Dict(keys, values):
                plain = (key if isinstance(key, str) else _hashable(key) for key in map(self._value, keys))
                return dict(zip(plain, (self._value(value, follow) for value in values), strict=True))
            case ast.UnaryOp(ast.USub(), operand) if isinstance(
                value := self._value(operand, follow), str | int | float
            ):
                return f"-{value}".removeprefix("--")
            case ast.Call(args=[argument]) if _is_plain(node):
                return self._value(argument, follow)
            case ast.Name(name) if follow and not is_number(name) and (only := self._only_value(name)):
                return self._value(only, follow=False)
        return plain_word(ast.unparse(node)) if node else ""

    def _only_value(self, name: str) -> ast.expr | None:
        values = self.assigned.get(name, [])
        return values[0] if len(values) == 1 and name not in self.changed_on else None

    def _graph(self, name: str, calls: list[ast.Call]) -> Written | None:
        """The edges that add_edge and its relatives are given, under a header."""
        edges: list[dict[Any, Any]] = []
        worked_out = []
        for call in calls:
            arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
            given = [self._value(argument) for argument in call.args]
            listed = given[0] if given and _called(call).endswith("from") else [given]
            plain = isinstance(listed, list | tuple) and all(isinstance(edge, list | tuple) for edge in listed)
            if not (plain and all(map(self._is_fixed, arguments)) and self._always_runs(call)):
                worked_out.append(call.lineno)
                continue
            named = {keyword.arg: self._value(keyword.value) for keyword in call.keywords}
            for edge in listed:
                attributes = edge[2] if len(edge) > 2 and isinstance(edge[2], dict) else {}
                cells = edge[:2] if attributes else edge
                headings = ["from", "to", *["weight"] * ("weighted" in _called(call))]
                headings += [f"argument {n + 1}" for n in range(len(headings), len(cells))]
                edges.append(dict(zip(headings, cells, strict=False)) | named | attributes)
        if not edges:
            return None
        made = self.assigned.get(name, [])
        if len(made) > 1 or any(getattr(value, "args", None) and "nx." in ast.unparse(value) for value in made):
            worked_out.append(made[-1].lineno)  # it has edges from elsewhere
        undirected = any(re.fullmatch(r"((nx|networkx)\.)(Multi)?Graph\(\)", ast.unparse(value)) for value in made)
        changed = min(worked_out, default=self._changed(name))
        return Written(edges, name or "add_edge", calls[0].lineno, calls[-1].end_lineno or 0, changed, undirected)

    def _is_fixed(self, node: ast.expr) -> bool:
        names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        return all(isinstance(self._only_value(name), ast.Constant | ast.List | ast.Tuple) for name in names)

    def _always_runs(self, node: ast.AST) -> bool:
        while node in self.parent:
            node = self.parent[node]
            if isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test):
                return False
        return True


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list | tuple) else str(key)
