"""A result as a still picture, for each picture that the board has."""

import base64
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from qlearning.figures import drawings, palette, scene
from qlearning.figures.drawings import Scene
from qlearning.problems import Maze, taxi, words
from qlearning.problems.cells import CELLS
lazy from qlearning.experiment.result import Result

BOX = (840, 600)
COLOURS = palette.BOARD["light"]
FONTS = ("DejaVuSans.ttf", "Arial.ttf", "NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "msyh.ttc")
Point = tuple[float, float]


class Backdrop(NamedTuple):
    image: Image.Image
    labels: Image.Image  # a clear sheet, to lay over whatever is drawn on the image
    route: list[Point]
    size: float  # of a state


def backdrop(result: Result) -> Backdrop:
    shown = scene.of_result(result)
    route = drawings.of(result.problem).places(shown, scene.walked(result.route))
    return _BY_PICTURE[shown["kind"]](result.problem, shown, route)


def colour(name: str) -> tuple[int, ...]:
    return ImageColor.getrgb(str(COLOURS[name]))


@lru_cache(32)
def _fonts(size: int) -> list[ImageFont.FreeTypeFont | ImageFont.ImageFont]:
    found: list[ImageFont.FreeTypeFont | ImageFont.ImageFont] = []
    for name in FONTS:
        try:
            found.append(ImageFont.truetype(name, size))
        except OSError:
            continue
    return [*found, ImageFont.load_default(size)]


def _write(draw: ImageDraw.ImageDraw, at: Point, text: str, size: float, instead: str = "", ink: str = "ink") -> None:
    """In the first installed font that has all its letters. With none, `instead` is written."""
    text, fonts = text.replace("−", "-"), _fonts(max(int(size), 6))
    for font in fonts:
        missing = bytes(font.getmask("\U0010fffe"))
        if all(bytes(font.getmask(letter)) != missing for letter in set(text) - {" "}):
            break
    else:
        font, text = fonts[-1], instead
    draw.text(at, text, colour(ink), font, "mm", stroke_width=2 * (ink == "ink"), stroke_fill=colour("paper"))


def _sheets(size: tuple[int, int]) -> tuple[Image.Image, Image.Image, ImageDraw.ImageDraw, ImageDraw.ImageDraw]:
    image, labels = Image.new("RGB", size, colour("paper")), Image.new("RGBA", size)
    return image, labels, ImageDraw.Draw(image), ImageDraw.Draw(labels)


def _maze(maze: Maze, shown: Scene, route: list[int]) -> Backdrop:
    height, width = maze.shape
    cell = min(BOX[0] / width, BOX[1] / height)
    cell = float(int(cell)) if cell >= 1 else cell
    heat = np.frombuffer(base64.b64decode(shown["view"]["heat"]), np.uint8).reshape(maze.shape)
    stops = np.array([ImageColor.getrgb(stop) for stop in COLOURS["heat"]])
    pixels = np.stack([np.interp(heat, [1, 128, 255], channel) for channel in stops.T], axis=2).astype(np.uint8)
    pixels[heat == 0] = colour("floor")
    for glyph, kind in CELLS.items():
        if kind.name in COLOURS and kind.name != "floor":
            pixels[maze.grid == ord(glyph)] = colour(kind.name)
    image, labels, draw, pen = _sheets((max(int(width * cell), 1), max(int(height * cell), 1)))
    image.paste(Image.fromarray(pixels).resize(image.size, Image.Resampling.NEAREST))

    def middle(row: float, column: float) -> Point:
        return (column + 0.5) * cell, (row + 0.5) * cell

    if cell >= 12:
        for row, column in np.ndindex(maze.shape):
            draw.rectangle([middle(row - 0.5, column - 0.5), middle(row + 0.5, column + 0.5)], outline=colour("paper"))
            if (glyph := maze.rows[row][column]) in "SGT":
                ink = "paper" if glyph == "T" else "wall"
                _write(pen, middle(row, column), glyph.replace("T", "×"), cell / 2, ink=ink)
        for column, force in enumerate(maze.wind):
            if force:
                _write(pen, middle(height - 1, column), "↑" * min(force, 3), cell / 2, str(force))
        for row, column, *end, _ in maze.teleports:
            draw.line([middle(row, column), middle(*end)], colour("best"), 2)
        for row, column, amount in [*(own[:3] for own in maze.cell_rewards), *(w[:2] + w[4:] for w in maze.teleports)]:
            _write(pen, middle(row - 0.3, column), words.number(amount, 4), cell / 4)
    return Backdrop(image, labels, [middle(*divmod(place, width)) for place in route], max(cell, 16))


def _graph(problem: Any, shown: Scene, route: list[int]) -> Backdrop:
    image, labels, draw, pen = _sheets(BOX)
    nodes, edges = shown["nodes"], {(source, target): label for source, target, label, *_ in shown["edges"]}
    radius = BOX[1] / max(13, 4.5 * len(nodes) ** 0.5)
    margin = np.array([2.5, 2.1]) * radius
    places = {node["id"]: margin + np.array(node["at"]) * (np.array(BOX) - 2 * margin) for node in nodes}
    sizes = {node["id"]: radius * (0.3 if node.get("minor") else 1) for node in nodes}
    for (source, target), label in edges.items():
        start, end, back = places[source], places[target], edges.get((target, source))
        if source == target:
            spot = start - (0, 1.8 * radius)
            draw.ellipse([*(spot - (radius / 2, 0)), *np.add(start, (radius / 2, 0))], None, palette.GREY, 2)
        else:
            way = (end - start) / max(np.linalg.norm(end - start), 1e-9)
            tip, side = end - way * sizes[target], way[::-1] * [1, -1] * radius / 6
            spot = start + (end - start) * (0.5 if back in (None, "", label) else 0.62)
            draw.line([*start, *tip], palette.GREY, 2)
            if label and not shown.get("undirected"):
                draw.polygon([*tip, *(tip - way * radius / 2 + side), *(tip - way * radius / 2 - side)], palette.GREY)
        if len(edges) < 100 and (source <= target or back != label):
            _write(pen, tuple(spot), label, radius * 0.45)
    for node in nodes:
        at, size, name = places[node["id"]], sizes[node["id"]], node["label"]
        fill = colour("ink" if "action" in node else "goal" if node.get("goal") else "floor")
        draw.ellipse([*(at - size), *(at + size)], fill, colour("wall"), 4 if node.get("start") else 2)
        instead, below = f"#{node['id'] + 1}", (0, (size + 0.4 * radius) * (size < radius or len(name) > 5))
        _write(
            pen, tuple(np.add(at, below)), name, radius * (0.9 if len(name) < 3 and size == radius else 0.45), instead
        )
    return Backdrop(image, labels, [tuple(places[node]) for node in route], 1.6 * radius)


def _diagram(problem: Any, shown: Scene, route: list[int]) -> Backdrop:
    """Each step goes by way of its action's dot."""
    edges, through = {(source, target) for source, target, _ in shown["edges"]}, route[:1]
    for state, after in pairwise(route):
        dots = [dot for dot in shown["view"]["arrows"][state] if (dot, after) in edges]
        through += [*dots[:1], after]
    return _graph(problem, shown, through)


def _bars(problem: Any, shown: Scene, route: list[int]) -> Backdrop:
    image, labels, draw, pen = _sheets(BOX)
    nodes, heights = shown["nodes"], np.array([*shown["view"]["heights"], 0])
    width = (BOX[0] - 120) / len(nodes)
    levels = np.interp(heights, [heights.min(), heights.max()], [BOX[1] - 50, 30])
    tops = {node["id"]: (90 + (at + 0.5) * width, levels[at]) for at, node in enumerate(nodes)}
    for x, y in tops.values():
        draw.line([x, levels[-1], x, y], COLOURS["heat"][2], max(int(width) - 1, 1))
    for at in (heights.argmin(), heights.argmax()):
        _write(pen, (45, levels[at]), words.number(heights[at], 3), 16)
    for at in np.linspace(0, len(nodes) - 1, 5).round().astype(int):
        _write(pen, (tops[nodes[at]["id"]][0], BOX[1] - 25), nodes[at]["label"], 16)
    return Backdrop(image, labels, [tops[state] for state in route], 36)


def _taxi(problem: Any, shown: Scene, route: list[int]) -> Backdrop:
    cell, first = BOX[1] // 5, taxi.decode(route[0])
    image, labels, draw, pen = _sheets((BOX[1], BOX[1]))
    for row, column in np.ndindex(5, 5):
        left, top, right, bottom = column * cell, row * cell, (column + 1) * cell, (row + 1) * cell
        draw.rectangle([left, top, right, bottom], colour("floor"), colour("paper"))
        if (taxi.MAP[row] + " ")[2 * column + 1] == "|":
            draw.rectangle([right - 8, top, right, bottom], colour("wall"))
    for stop, (name, (row, column)) in enumerate(taxi.STOPS.items()):
        role = {first.passenger: "passenger", first.destination: "destination"}.get(stop, "")
        for text, down in ((name, 0.2), (role, 0.8)):
            _write(pen, ((column + 0.5) * cell, (row + down) * cell), text, cell / 7)
    cells = map(taxi.decode, route)
    return Backdrop(image, labels, [((at.column + 0.5) * cell, (at.row + 0.5) * cell) for at in cells], cell * 0.7)


_BY_PICTURE: dict[str, Callable[[Any, Scene, list[int]], Backdrop]] = {
    "maze": _maze,
    "graph": _graph,
    "mdp": _diagram,
    "bars": _bars,
    "taxi": _taxi,
}
