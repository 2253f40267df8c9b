import io
import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from qlearning import load, train
from tests.browser.driving import ROOT, Server, streamlit_run
from tests.browser.test_maze import query, shown
from tests.files.test_reading import workbook


def test_a_link_opens_on_a_cold_server_with_the_same_table(visit, tmp_path):
    sender = visit(query(load("seven-nodes-rewards"), alpha=0.3, episodes=25, seed=9), "ptimal")
    link, table = sender.link(), sender.page.locator(".q-table").inner_text()
    assert "/graph?x=" in link
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with Server(tmp_path / "log", streamlit_run(), env=environment) as cold:
        receiver = visit(None)
        receiver.page.goto(cold.url + link[link.index("/graph") :])
        expect(receiver.verdict).to_have_text(sender.verdict.inner_text(), timeout=240_000)  # it compiles everything
        receiver.settle()
        assert receiver.page.locator(".q-table").inner_text() == table
        receiver.go("Maze")
        receiver.page.close()
    assert "Traceback" not in cold.log.read_text()


def test_a_damaged_link_gets_a_message_and_a_working_page(visit):
    visitor = visit(query(load("dyna-maze"))[:-9], "Optimal · 9 moves")
    expect(visitor.page.get_by_role("alert")).to_contain_text("The link is damaged")
    visitor.stroke((0, 2))
    visitor.sees("No route")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_a_bad_paste_leaves_the_work_and_an_upload_replaces_it(visit):
    visitor = visit()
    visitor.paste("from,to,cost\nS,G,far")
    expect(visitor.page.get_by_role("alert")).to_contain_text("Row 2, cell 3 is “far”")
    expect(visitor.page.get_by_role("button", name="Use this")).to_have_count(0)
    assert shown(visitor) == load("trap-maze")
    book = workbook(Old=[["from", "to", "cost"], ["a", "b", 9]], New=[["from", "to", "cost"], ["x", "y", 2.5]])
    upload = {"name": "roads.xlsx", "mimeType": "application/octet-stream", "buffer": book}
    visitor.page.locator("input[type=file]").set_input_files(upload)
    visitor.pick("The workbook has several sheets.", "New")
    visitor.use()
    visitor.sees("Optimal · x → y · cost 2.5")


def test_every_download(visit):
    visitor, result = visit(), train("trap-maze", recipe="textbook-first")
    visitor.click("Download")
    assert load(visitor.download("Problem")) == load(visitor.download("Experiment (")) == result.problem
    table = pd.read_csv(io.BytesIO(visitor.download("Q-table (")), index_col=[0, 1])
    pd.testing.assert_frame_equal(table, result.q_table, rtol=1e-12)
    assert pd.read_csv(io.BytesIO(visitor.download("Curves ("))).steps.tolist() == result.curves.steps.tolist()
    assert Image.open(io.BytesIO(visitor.download("Animated walk"))).n_frames > 9
    for label in ("Board (.png)", "Chart (.png)"):
        picture = Image.open(io.BytesIO(visitor.download(label))).convert("RGB")
        assert (min(picture.size) >= 1000, len(picture.getcolors(10**6)) > 50) == (True, True)
    assert b"Episode" in visitor.download("Chart (.svg)")
    exec(visitor.download("Python script"), scope := {})
    assert scope["result"].headline == visitor.verdict.inner_text()


def test_work_too_large_for_a_link_survives_a_reload(visit):
    weights = np.random.default_rng(0).random(1500).tolist()
    visitor = visit()
    visitor.paste(
        "from,to,cost\n" + "".join(f"n{n // 3},n{min(n // 3 + 1 + n % 3, 500)},{w}\n" for n, w in enumerate(weights))
    )
    visitor.use()
    headline = visitor.sees("Optimal · n0").verdict.inner_text()
    visitor.page.wait_for_url("**/graph?saved=*")
    visitor.page.reload()
    visitor.sees(headline)
    visitor.click("Share")
    assert len(load(visitor.download("Experiment file")).edges) == 1500
    stranger = visit(visitor.page.url, "cost 16")
    expect(stranger.page.get_by_role("alert")).to_contain_text("stored in another browser")


def test_a_path_on_the_server_is_only_text(visit):
    visitor = visit()
    visitor.paste(str(ROOT / "tests" / "files" / "version-1" / "experiment.json"))
    expect(visitor.page.get_by_role("alert")).to_be_visible()
    expect(visitor.page.get_by_role("button", name="Use this")).to_have_count(0)


def test_links_stay_right_under_a_sub_path_and_in_a_frame(visit, tmp_path):
    command = streamlit_run("streamlit_app.py", "--server.baseUrlPath=class/rl")
    with Server(tmp_path / "log", command, "/class/rl") as hosted:
        visitor, lesson = visit(None), f"http://127.0.0.1:{hosted.port}/lesson"
        frame = f'<iframe src="{hosted.url}/graph?embed=true" width="1300" height="700"></iframe>'
        visitor.page.route(lesson, lambda route: route.fulfill(body=frame, content_type="text/html"))
        visitor.page.goto(lesson)
        inside = visitor.page.frame_locator("iframe")
        expect(inside.locator(".verdict")).to_contain_text("cost 16")
        inside.get_by_role("button", name="Share").click()
        expect(inside.get_by_label("Link", exact=True)).not_to_have_value("")
        link = inside.get_by_label("Link", exact=True).input_value()
        assert link.startswith(f"{hosted.url}/graph?x=")
        visitor.open(link, "cost 16").page.close()


@pytest.mark.skipif(os.name == "nt", reason="file modes do not make a folder read-only on Windows")
def test_the_wheel_serves_from_a_read_only_folder_without_a_home(visit, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    # Root ignores file modes, so the places for caches are also blocked by plain files.
    for folder in [path for path in site.rglob("*") if path.is_dir()]:
        (folder / "__pycache__").touch()
        folder.chmod(0o555)
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / ".cache").touch()
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(site), "HOME": str(tmp_path / "home")}
    before = sorted(site.rglob("*"))
    where = subprocess.run(
        [sys.executable, "-c", "import qlearning; print(qlearning.__file__)"],
        cwd="/",
        env=environment,
        capture_output=True,
        text=True,
    )
    assert where.stdout.startswith(str(site))
    with Server(tmp_path / "log", cwd="/", env=environment) as installed:
        visitor = visit(installed.url, "Optimal · 9 moves")
        visitor.example("Four by three")
        visitor.sees("Optimal").page.close()
    assert (sorted(site.rglob("*")), "Traceback" in installed.log.read_text()) == (before, False)
    for folder in [path for path in site.rglob("*") if path.is_dir()]:
        folder.chmod(0o755)
    shutil.rmtree(site)
