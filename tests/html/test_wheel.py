from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from tests.support import PROJECT


def test_a_built_wheel_holds_every_data_file(tmp_path):
    files = (file for file in (PROJECT / "loopdiscovery").rglob("*") if file.is_file())
    data = {file.relative_to(PROJECT).as_posix() for file in files if file.suffix not in (".py", ".pyc")}
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        assert data <= set(archive.namelist())
    assert {"LICENSE", "cytoscape.min.js", "report.html", "agent-skill.md"} <= {Path(name).name for name in data}
