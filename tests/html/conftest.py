import os

import pytest

from tests.html.browsers import BROWSER, find_program, launched


@pytest.fixture(scope="module")
def browser():
    """In CI, or when a browser was asked for, its absence is a failure."""
    if not find_program():
        is_required = os.environ.keys() & {"CI", "LOOPDISCOVERY_BROWSER", f"LOOPDISCOVERY_{BROWSER.upper()}"}
        (pytest.fail if is_required else pytest.skip)(f"{BROWSER} was not found")
    with launched() as running:
        yield running


@pytest.fixture
def only_chromium():
    if BROWSER != "chromium":
        pytest.skip("Playwright cannot emulate this in an ordinary Firefox")


@pytest.fixture
def open_file(browser):
    """The test then fails on any console message, error, dialog or further request."""
    contexts, trouble = [], []

    def open_page(file, **settings):
        contexts.append(browser.new_context(**settings))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or trouble.append(request.url))
        page.goto(file.as_uri())
        page.trouble = trouble
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def visit(open_file, run, tmp_path):
    def open_report(*arguments, **settings):
        result = run("discover", *arguments, "--output", tmp_path / "report.html")
        assert result.status == 0, result.err
        return open_file(tmp_path / "report.html", **settings)

    return open_report
