"""The walk as an animated GIF."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

from qlearning.figures.backdrops import backdrop, colour
lazy from qlearning.experiment.result import Result

MOST_FRAMES = 80


def walk_gif(result: Result) -> bytes:
    image, labels, route, size = backdrop(result)
    points = np.array(route)
    count = min(4 * len(points) - 3, MOST_FRAMES)

    def frames() -> Iterator[Image.Image]:
        for along in np.linspace(0, len(points) - 1, count):
            here = np.array([np.interp(along, range(len(points)), axis) for axis in points.T])
            frame = image.copy()
            draw = ImageDraw.Draw(frame)
            trail = [*points[: int(along) + 1].ravel(), *here]
            draw.line(trail, colour("route"), max(int(size / 7), 2), "curve" if len(points) < 500 else None)
            draw.ellipse([*(here - size / 4), *(here + size / 4)], colour("route"), colour("paper"), 2)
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
