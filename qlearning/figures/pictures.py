"""Still pictures for the gallery, and the walk as an animated GIF."""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from qlearning.figures import layout, palette, scene
from qlearning.problems import Graph, Maze, Problem, words
from qlearning.problems.maze import CELLS

if TYPE_CHECKING:
    from qlearning.experiment.result import Result

COLOURS = palette.BOARD["light"]
FONTS = ("DejaVuSans.ttf", "Arial.ttf", "NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "msyh.ttc")
MOST_FRAMES = 80
Point = tuple[float, float]


class Backdrop(NamedTuple):
    image: Image.Image
    labels: Image.Image  # a clear sheet, to lay over whatever is drawn on the image
    place: Callable[[int], Point | None]  # of a state
    size: float  # of a state


def _colour(name: str) -> tuple[int, ...]:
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


def _write(
    draw: ImageDraw.ImageDraw, at: Point, text: str, size: float, instead: str = "", colour: str = "ink"
) -> None:
    """In the first installed font that has all its letters. With none, `instead` is written."""
    text, fonts = text.replace("−", "-"), _fonts(max(int(size), 6))
    for font in fonts:
        missing = bytes(font.getmask("\U0010fffe"))
        if all(bytes(font.getmask(letter)) != missing for letter in set(text) - {" "}):
            break
    else:
        font, text = fonts[-1], instead
    draw.text(at, text, _colour(colour), font, "mm", stroke_width=2 * (colour == "ink"), stroke_fill=_colour("paper"))


def _maze_backdrop(maze: Maze, box: tuple[int, int], heat: np.ndarray | None) -> Backdrop:
    height, width = maze.shape
    cell = min(box[0] / width, box[1] / height)
    cell = float(int(cell)) if cell >= 1 else cell
    pixels = np.full((*maze.shape, 3), _colour("floor"), np.uint8)
    if heat is not None:
        stops = np.array([ImageColor.getrgb(stop) for stop in COLOURS["heat"]])
        ramp = np.stack([np.interp(heat, [1, 128, 255], channel) for channel in stops.T], axis=1)
        pixels.reshape(-1, 3)[maze.model.place[heat > 0]] = ramp[heat > 0]
    for glyph, name in CELLS.items():
        if name in COLOURS and name != "floor":
            pixels[maze.grid == ord(glyph)] = _colour(name)
    image = Image.fromarray(pixels).resize(
        (max(int(width * cell), 1), max(int(height * cell), 1)), Image.Resampling.NEAREST
    )
    labels = Image.new("RGBA", image.size)
    draw, pen = ImageDraw.Draw(image), ImageDraw.Draw(labels)
    if cell >= 12:
        for row, column in np.ndindex(maze.shape):
            draw.rectangle([column * cell, row * cell, (column + 1) * cell, (row + 1) * cell], outline=_colour("paper"))
            if (glyph := maze.rows[row][column]) in "SGT":
                middle = ((column + 0.5) * cell, (row + 0.5) * cell)
                _write(pen, middle, glyph.replace("T", "×"), cell / 2, colour="paper" if glyph == "T" else "wall")
        for column, force in enumerate(maze.wind):
            if force:
                _write(pen, ((column + 0.5) * cell, (height - 0.5) * cell), "↑" * min(force, 3), cell / 2, str(force))

    def place(state: int) -> Point:
        row, column = maze.name(state)
        return (column + 0.5) * cell, (row + 0.5) * cell

    return Backdrop(image, labels, place, max(cell, 16))


def _graph_backdrop(graph: Graph, box: tuple[int, int], route: Sequence[int]) -> Backdrop:
    drawn, image = layout.drawing(graph, [route]), Image.new("RGB", box, _colour("paper"))
    radius = box[1] / max(13, 4.5 * len(drawn.places) ** 0.5)
    margin = np.array([2.5, 1.6]) * radius
    places = {node: margin + np.array(at) * (np.array(box) - 2 * margin) for node, at in drawn.places.items()}
    labels = Image.new("RGBA", box)
    draw, pen = ImageDraw.Draw(image), ImageDraw.Draw(labels)
    for source, target, weight in drawn.edges:
        if source != target:
            way = (places[target] - places[source]) / max(np.linalg.norm(places[target] - places[source]), 1e-9)
            tip, side = places[target] - way * radius, way[::-1] * [1, -1] * radius / 5
            draw.line([*places[source], *tip], palette.GREY, 2)
            draw.polygon([*tip, *(tip - way * radius / 2 + side), *(tip - way * radius / 2 - side)], palette.GREY)
            if box[0] > 500 and len(drawn.edges) < 100:
                _write(
                    pen, tuple(0.42 * places[source] + 0.58 * places[target]), words.number(weight, 4), radius * 0.55
                )
    for node, at in places.items():
        name, size = graph.nodes[node], radius * (0.5 if node in drawn.minor else 1)
        fill = _colour("goal" if name in graph.goals else "floor")
        draw.ellipse([*(at - size), *(at + size)], fill, _colour("wall"), 4 if name == graph.start else 2)
        _write(pen, tuple(at), name[:14], size * (0.9 if len(name) < 3 else 0.6), instead=f"#{node + 1}")
    return Backdrop(image, labels, lambda state: tuple(places[state]) if state in places else None, 1.6 * radius)


def _backdrop(
    problem: Problem, box: tuple[int, int], route: Sequence[int] = (), heat: np.ndarray | None = None
) -> Backdrop:
    if isinstance(problem, Maze):
        return _maze_backdrop(problem, box, heat)
    assert isinstance(problem, Graph)
    return _graph_backdrop(problem, box, route)


@lru_cache(32)
def thumbnail(problem: Problem) -> bytes:
    box = (420, 240)
    picture, labels, *_ = _backdrop(problem, (box[0] - 16, box[1] - 16))
    picture.paste(labels, mask=labels)
    frame = Image.new("RGB", box, _colour("paper"))
    frame.paste(picture, ((box[0] - picture.width) // 2, (box[1] - picture.height) // 2))
    frame.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def walk_gif(result: "Result") -> bytes:
    route, known = scene.walked(result.route), scene.learned(result, result.tops)
    heat = scene.Scale(result.tops[known]).levels(result.tops, known)
    image, labels, place, size = _backdrop(result.problem, (840, 600), route, heat)
    points = np.array([point for state in route if (point := place(state))])
    count = min(4 * len(points) - 3, MOST_FRAMES)

    def frames() -> Iterator[Image.Image]:
        for along in np.linspace(0, len(points) - 1, count):
            here = np.array([np.interp(along, range(len(points)), axis) for axis in points.T])
            frame = image.copy()
            draw = ImageDraw.Draw(frame)
            trail = [*points[: int(along) + 1].ravel(), *here]
            draw.line(trail, _colour("route"), max(int(size / 7), 2), "curve" if len(points) < 500 else None)
            draw.ellipse([*(here - size / 4), *(here + size / 4)], _colour("route"), _colour("paper"), 2)
            frame.paste(labels, mask=labels)
            yield frame

    drawn = list(frames())
    colours = drawn[-1].quantize(128)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in drawn)
    durations = [80] * (count - 1) + [1500] if rest else 1500
    first.save(
        gif := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    return gif.getvalue()
