import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="package")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


@pytest.fixture
def show(browser):
    """Opens a page offline. The test fails if it asks for another file, logs an error or runs a name."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(120_000)
    trouble = []

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda request: request.url != path.as_uri() and trouble.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector(".chart .main-svg")
        assert page.locator(".chart:has(.main-svg)").count() == page.locator(".chart").count()
        assert not page.locator("img, a, b, iframe").count()
        return page

    yield open_page
    context.close()
    assert not trouble


@pytest.fixture
def awkward_names():
    return [
        "</script><img src=x onerror=alert(1)>",
        '<a href="x">1</a> &lt; <b>2</b>',
        "%{x} {{7*7}} =1+1",
        "007",
    ]
