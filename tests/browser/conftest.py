import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    names = ("chromium-headless-shell", "chromium", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, names)))
        )
