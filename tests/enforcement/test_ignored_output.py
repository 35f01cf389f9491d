import json

import pytest


@pytest.mark.parametrize("script", ["openapi-typescript api.yaml -o out/api.ts", "tailwindcss -i a.css -o out/a.css"])
@pytest.mark.parametrize(("ignored", "rules"), [("out/\n", []), ("", ["unenforced-duty"])])
def test_a_duty_that_only_writes_ignored_files_is_no_gap(make_repo, run, script, ignored, rules):
    files = {
        "AGENTS.md": "After changing `api.yaml`, you must run `npm run build`.\n",
        "api.yaml": "",
        "package.json": json.dumps({"scripts": {"build": script}}),
        ".gitignore": ignored,
    }
    report = run("discover", make_repo(files), "--all", "--format", "json").json
    assert [finding["rule"] for finding in report["findings"]] == rules
    assert len(report["handoffs"]) <= len(rules)
