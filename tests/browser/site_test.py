"""The manual, as MkDocs builds it and a real browser shows it."""

import functools
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import xgboost

import reproboost as rb

ROOT = Path(__file__).parents[2]
PAGES = ["index", *sorted(path.stem for path in ROOT.glob("docs/*.md"))]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    subprocess.run(command, cwd=ROOT, check=True)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def tab(browser, site):
    """It fails the test if a page asks another host for anything, or has an error."""
    page, faults = browser.new_page(), []
    page.route(
        lambda url: not url.startswith(site),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page.on("pageerror", faults.append)
    page.on("response", lambda response: response.ok or faults.append(response.url))
    yield page
    page.close()
    assert faults == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_and_fits_a_phone(tab, site, name):
    tab.set_viewport_size({"width": 380, "height": 700})
    tab.goto(f"{site}{name}.html")
    assert tab.locator("article h1").count() == 1
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 380
    # Markdown that one renderer takes and another does not.
    paragraphs = tab.locator("article p").all_inner_texts()
    assert [text for text in paragraphs if "```" in text or text.startswith(("|", ":::"))] == []


def test_the_reference_has_every_name_of_ours(tab, site):
    tab.goto(f"{site}api.html")
    ours = [name for name in rb.__all__ if getattr(rb, name) is not getattr(xgboost, name, None)]
    ours.remove("collective")  # A module, in which only the context is ours.
    assert "collective.CommunicatorContext" in tab.inner_text("article")
    assert [name for name in ours if tab.locator(f'[id="reproboost.{name}"]').count() != 1] == []
    assert "The rows of a query need not be together" in tab.inner_text("article")


def test_the_search_finds_a_page(tab, site):
    tab.goto(f"{site}index.html")
    tab.locator("input.md-search__input").press_sequentially("heartbeat", delay=50)
    tab.locator('.md-search-result a[href*="clusters.html"]').first.wait_for()
