import pytest
from playwright.sync_api import sync_playwright

from setup.needs import CHROMIUM
from support.jupyterlab import PATIENCE


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM.path())
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()
