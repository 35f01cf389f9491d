import os
import shutil

import pytest

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """The Chromium named by LOOPDISCOVERY_CHROMIUM, or else one on PATH. In CI its absence is a failure."""
    chosen = os.environ.get("LOOPDISCOVERY_CHROMIUM")
    names = [chosen] if chosen else ["chromium", "chromium-browser", "google-chrome"]
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        give_up = pytest.fail if chosen or os.environ.get("CI") else pytest.skip
        give_up(f"no browser: looked for {', '.join(names)}")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=_OFFLINE)


@pytest.fixture
def visit(browser, run, tmp_path):
    """Open a repository's page. The test then fails on any console message, error, dialog or further request."""
    contexts, trouble = [], []

    def open_page(*arguments, **settings):
        file = tmp_path / f"report{len(contexts)}.html"
        result = run("discover", *arguments, "--output", file)
        assert result.status == 0, result.err
        contexts.append(browser.new_context(**settings))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
        page.goto(file.as_uri())
        page.trouble = trouble
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []
