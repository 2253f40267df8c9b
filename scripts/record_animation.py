"""Records docs/demo.gif from the real dashboard: `make animation`."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw

from tests.browser.driving import LAPTOP, ROOT, Server, Visitor, chromium

WIDTH, FRAME_SECONDS = 1000, 0.12


def main() -> None:
    frames: list[Image.Image] = []
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "log")) as server, chromium() as browser:
        visitor = Visitor(browser.new_context(viewport=LAPTOP).new_page()).open(server.url)
        page = visitor.page

        def film(seconds: float, pointer: tuple[float, float] | None = None) -> None:
            for _ in range(round(seconds / FRAME_SECONDS)):
                began = time.perf_counter()
                frame = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
                if pointer:  # screenshots leave the pointer out
                    x, y = pointer
                    ImageDraw.Draw(frame).polygon(
                        [(x, y), (x, y + 24), (x + 7, y + 18), (x + 17, y + 17)], "white", "black", 2
                    )
                frames.append(frame.resize((WIDTH, WIDTH * frame.height // frame.width), Image.Resampling.LANCZOS))
                time.sleep(max(0, began + FRAME_SECONDS - time.perf_counter()))

        def paint(*cells: tuple[int, int]) -> None:
            page.mouse.move(*visitor.point(*cells[0]))
            page.mouse.down()
            for cell in cells:
                page.mouse.move(*visitor.point(*cell), steps=3)
                film(0.36, visitor.point(*cell))
            page.mouse.up()
            page.mouse.move(0, 0)
            visitor.settle()

        visitor.example("Dyna maze")
        page.mouse.move(0, 0)
        page.wait_for_timeout(5000)
        film(1.5)
        paint((4, 3), (4, 4))
        film(1.2)
        paint((1, 5), (2, 5), (3, 5))
        film(1.5)
        visitor.click("Watch it learn")
        page.get_by_label("Speed").select_option("300")
        page.mouse.move(0, 0)
        film(4)
    sample = Image.new("RGB", (WIDTH, 2 * frames[0].height))
    sample.paste(frames[0])
    sample.paste(frames[-20], (0, frames[0].height))
    colours = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    first.save(ROOT / "docs" / "demo.gif", save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0)


if __name__ == "__main__":
    main()
