"""The HTML pages, as a real browser shows them."""

import numpy as np
import pandas as pd
import pytest

from reproboost.__main__ import main

ATTACK = "<img src=x onerror=alert(1)>"
NAMES = [
    "<script>alert(1)</script>",
    f'"></th></table>{ATTACK}',
    "</style><style>h1{display:none}",
    "&lt;b&gt; $\\frac{$ {{7*7}} <!--",
    "w" * 300,
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    x = np.random.default_rng(0).random((600, len(NAMES) + 1))
    table = pd.DataFrame(x, columns=[*NAMES, "\u202eright to left"])
    table[ATTACK] = np.where(x.sum(axis=1) > 3, "<svg onload=alert(1)>", "</td>")
    table[:500].to_csv(data := folder / f"{ATTACK}.csv", index=False)
    table[500:].to_csv(valid := folder / "valid.csv", index=False)
    table[:500].assign(**{NAMES[0]: 1}).to_csv(other := folder / "other.csv", index=False)
    a, b = folder / "<h1>a.json", folder / "b.json"
    for status, *arguments in [
        (0, "train", data, "--label", ATTACK, "--valid", valid, "--early-stopping", 5, "--out", a),
        (0, "train", other, "--label", ATTACK, "--rounds", 5, "--out", b),
        (0, "verify", a, data, "--valid", valid, "--report", folder / "passed.html"),
        (1, "verify", a, other, "--report", folder / "failed.html"),
        (1, "diff", a, b, "--data", data, "--report", folder / "diff.html"),
    ]:
        assert main(list(map(str, arguments))) == status
    return folder


@pytest.mark.parametrize("width", [380, 1200])
@pytest.mark.parametrize(
    ("name", "headline", "texts", "figures"),
    [
        ("passed", "The model was reproduced", [*NAMES, ATTACK, "\\u202eright to left"], 1),
        ("failed", "Not reproduced", [f"column '{NAMES[0]}' has other values"], 0),
        ("diff", "The models differ", [f"column '{NAMES[0]}' has other values"], 1),
    ],
)
def test_names_stay_text_and_the_verdict_comes_first(
    folder, browser, name, headline, texts, figures, width
):
    # Without the page's own policy, which would hide a name that was not escaped.
    page = browser.new_page(viewport={"width": width, "height": 700}, bypass_csp=True, offline=True)
    events, address = [], (folder / f"{name}.html").as_uri()
    page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
    page.on("pageerror", events.append)
    page.on("request", lambda request: events.append(request.url))
    page.goto(address)

    assert events == [address]
    shown = page.inner_text("body")
    assert shown.startswith(headline)
    assert [text for text in [*texts, "<h1>a.json"] if text not in shown] == []
    assert page.locator("h1").bounding_box()["y"] < 100
    assert page.locator("script, img, iframe, a, link").count() == 0
    assert page.locator("svg").count() == figures
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()
