"""`make picture`: the top of the example's report, down to its last handoff, for the manual."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.html.browsers import launched
from tests.support import PROJECT

_WIDTH = 1200


def main(target):
    with tempfile.TemporaryDirectory() as folder, launched() as browser:
        # Copied out, since inside this checkout it would be read as a part of this repository.
        example = shutil.copytree(PROJECT / "fixtures/repos/orchard", Path(folder, "orchard"), symlinks=True)
        report = Path(folder, "report.html")
        subprocess.run(["git", "init", "-q", example], check=True)
        subprocess.run([sys.executable, "-m", "loopdiscovery", "discover", example, "--output", report], check=True)
        page = browser.new_page(viewport={"width": _WIDTH, "height": 800})
        page.goto(report.as_uri())
        last = page.locator(".handoff").last.bounding_box()
        clip = {"x": 0, "y": 0, "width": _WIDTH, "height": last["y"] + last["height"] + 16}
        page.screenshot(path=target, full_page=True, clip=clip)


if __name__ == "__main__":
    main(sys.argv[1])
