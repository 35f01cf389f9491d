"""Test files in each language, by their names."""

import json

_TEXTS = {
    "py": "def test_it():\n    assert 1\n",
    "ts": "test('it', () => {})\n",
    "go": "package p\n\nfunc TestIt(t *testing.T) {}\n",
    "rs": "#[test]\nfn it() {}\n",
    "rb": "it 'works' do\nend\n",
    "java": "class A { @Test void it() {} }\n",
    "php": "<?php function testIt() {}\n",
    "swift": "@Test func it() {}\n",
    "exs": 'test "it" do\nend\n',
    "dart": "test('it', () {});\n",
    "cs": "class A { [Fact] void It() {} }\n",
}


def written(names):
    return {name: _TEXTS[name.rpartition(".")[2]] for name in names.split()}


def package(name, **scripts):
    return json.dumps({"name": name, "scripts": scripts}, indent=2)


def unrun(report):
    return {path for finding in report["findings"] if finding["rule"] == "unrun-tests" for path in finding["files"]}


def handed_off(report):
    return [loop for loop in report["handoffs"] if "test file" in loop["title"]]
