"""Pages that are opened from disk, with no server."""

import pytest
from playwright.sync_api import expect

from qlearning import Graph, compare, load, train
from qlearning.cli import main
from qlearning.files.sources import open_source
from qlearning.presets import PRESETS
from qlearning.publishing import gallery
from tests.browser.driving import PHONE, Visitor


@pytest.fixture
def from_disk(browser):
    visitor, fetched = Visitor(browser.new_context(viewport=PHONE, offline=True).new_page()), []
    visitor.page.on("request", lambda request: fetched.append(request.url))
    yield visitor
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    visitor.page.context.close()
    assert visitor.complaints == []
    assert [url for url in fetched if not url.startswith(("file:", "blob:", "data:"))] == []


def test_a_run_replays_keeps_names_as_text_and_reads_back(from_disk, tmp_path):
    hostile = "</script><img src=x onerror=alert(1)>"
    result = train(Graph([(hostile, "<!--", 2), ("<!--", "G", 3), (hostile, "G", 9)]), alpha=0.5, episodes=30)
    (path := tmp_path / "run.html").write_text(result.to_html(), "utf-8")
    page = from_disk.page
    page.goto(path.as_uri())
    expect(from_disk.verdict).to_contain_text(f"{hostile} → <!-- → G · cost 5")
    expect(from_disk.canvas).to_have_attribute("data-route", "0,1,2")
    page.get_by_role("button", name="Steps", exact=True).click()
    expect(page.locator(".js-plotly-plot")).to_contain_text("Steps in the episode")
    page.get_by_role("button", name="Watch it learn").click()
    expect(page.locator(".curve-cursor")).to_have_count(1)
    page.get_by_role("button", name="Exact Q*").click()
    expect(page.locator(".q-table:visible tbody tr").first.locator("td")).to_have_text(["", "5", "9"])
    assert open_source(path).experiment == result.experiment


def test_a_comparison_reads_back_with_its_setup(from_disk, tmp_path):
    comparison = compare("trap-maze", algorithms=["q-learning", "sarsa"], runs=3, episodes=20)
    (path := tmp_path / "comparison.html").write_text(comparison.to_html(), "utf-8")
    from_disk.page.goto(path.as_uri())
    expect(from_disk.page.locator(".js-plotly-plot .legend")).to_contain_text("SARSA")
    expect(from_disk.canvas).to_be_visible()
    assert open_source(path) == (comparison.base, comparison.setup)


def test_the_gallery_leads_to_each_example(from_disk, tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "PRESETS", {"race-car": PRESETS["race-car"]})
    assert main(["gallery", str(tmp_path / "site")]) == 0
    from_disk.page.goto((tmp_path / "site" / "index.html").as_uri())
    from_disk.page.get_by_role("button", name=PRESETS["race-car"].title).click()
    expect(from_disk.verdict).to_contain_text("3.5")
    expect(from_disk.page.locator(".js-plotly-plot")).to_be_visible()
    assert load(tmp_path / "site" / "race-car.html") == load("race-car")
