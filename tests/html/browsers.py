"""Finds and starts the browser that LOOPDISCOVERY_BROWSER names: `chromium` or `firefox`."""

import os
import shutil
from contextlib import contextmanager

BROWSER = os.environ.get("LOOPDISCOVERY_BROWSER", "chromium")
_PROGRAMS = {"chromium": ["chromium", "chromium-browser", "google-chrome"], "firefox": ["firefox-esr", "firefox"]}
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The channel drives an ordinary Firefox, where Playwright would otherwise need its own patched build.
_OPTIONS = {"chromium": {"args": _OFFLINE}, "firefox": {"channel": "moz-firefox"}}


def find_program():
    """The one named by LOOPDISCOVERY_CHROMIUM or LOOPDISCOVERY_FIREFOX, or else one on PATH."""
    chosen = os.environ.get(f"LOOPDISCOVERY_{BROWSER.upper()}")
    return next(filter(None, map(shutil.which, [chosen] if chosen else _PROGRAMS[BROWSER])), None)


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright[BROWSER].launch(executable_path=find_program(), **_OPTIONS[BROWSER])
