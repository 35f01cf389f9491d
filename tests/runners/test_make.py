import pytest

MAKEFILE = """\
include mk/*.mk
BIN := $(CURDIR)/.bin
LINTER := $(BIN)/golangci-lint-$(VERSION)
FLAGS ?= --fast
MODULES = api web
define vet
	cd $(1) && go vet

endef

.PHONY: all lint modules docs
all: lint modules
lint: $(LINTER) format # comment
	@$(LINTER) run $(FLAGS)
modules: format
	$(foreach module,$(MODULES),$(call vet,$(module)))
format: ; gofmt -l .
$(LINTER):
	go install example.invalid/linter
strict: FLAGS += --strict
strict: lint
test-%:
	go test ./$*/...
docs:
	$(MAKE) -C docs html
lenient:
	-mypy
	ruff check; \\
	pytest
ifeq ($(OS),Windows_NT)
windows:
	dir
endif
"""
FILES = {"Makefile": MAKEFILE, "mk/tools.mk": "VERSION = v2.1.0\n", "docs/Makefile": "html:\n\tsphinx-build . out\n"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("make", ["gofmt -l .", "golangci-lint run --fast", "api: go vet", "web: go vet"]),
        ("make -j 4 lint FLAGS=-v", ["gofmt -l .", "golangci-lint run -v"]),
        ("FLAGS=-q make lint", ["gofmt -l .", "golangci-lint run -q"]),
        ("make strict", ["gofmt -l .", "golangci-lint run --fast --strict"]),
        ("make test-api", ["go test ./api/..."]),
        ("make docs", ["docs: sphinx-build . out"]),
        ("make lenient", ["!mypy", "!ruff check", "pytest"]),
        ("make -n lint", []),
        ("make gone", ["?make gone"]),
    ],
)
def test_goals(project, command, expected):
    assert project(FILES).runs(command) == expected


def test_a_prerequisite_is_a_hop(project):
    leaf = project(FILES).leaves("make lint")[0]
    assert [(hop.line, hop.text) for hop in leaf.chain] == [(10, "make lint"), (13, "lint: format"), (17, "gofmt -l .")]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("", ["!a", "tee log", "b"]),
        ("SHELL := bash -o pipefail", ["a", "tee log", "b"]),
        (".ONESHELL:", ["!a", "!tee log", "b"]),
        (".ONESHELL:\n.SHELLFLAGS = -eo pipefail -c", ["a", "tee log", "b"]),
    ],
)
def test_shell_settings(project, head, expected):
    assert project({"Makefile": f"{head}\nx:\n\ta | tee log\n\tb\n"}).runs("make x") == expected


@pytest.mark.parametrize(("head", "expected"), [("", "!pytest"), (".PHONY: test", "pytest")])
def test_a_folder_with_the_targets_name_stops_it_unless_phony(project, head, expected):
    assert project({"Makefile": f"{head}\ntest:\n\tpytest\n", "test/a.py": ""}).runs("make test") == [expected]


def test_conditionals_nest(project):
    makefile = "x:\nifdef A\nifndef B\n\ta\nendif\nelse ifeq ($(B),1)\n\tb\nelse\n\tc\nendif\n"
    repo = project({"Makefile": makefile})
    assert [repo.runs(f"make {setting}") for setting in ("A=1", "B=1", "")] == [["a"], ["b"], ["c"]]


def test_rules_made_by_eval_and_values_from_the_shell(project):
    makefile = "FILES = $(shell ls)\ndefine rule\nlint-$(1):\n\t$(1) $$(FILES)\nendef\n"
    makefile += "$(foreach t,a b,$(eval $(call rule,$(t))))\n"
    assert project({"Makefile": makefile}).runs("make lint-b") == ["b ${FILES}"]


def test_variables_that_grow_without_end_are_unknown(project):
    doubling = "".join(f"V{n} = $(V{n + 1}) $(V{n + 1})\n" for n in range(60))
    assert [leaf.tool for leaf in project({"Makefile": f"{doubling}x:\n\ttool $(V0)\n"}).leaves("make x")] == ["tool"]


def test_a_missing_target_comes_with_close_names(project):
    (missing,) = project(FILES).missing("echo\nmake lints")
    assert (missing.name, missing.path, missing.line, missing.close[0]) == ("lints", "Makefile", 4, "lint")
    assert project(FILES).missing("make html")[0].elsewhere == ("docs",)


@pytest.mark.parametrize(
    "command", ["make lint", "make test-x", "make windows", "make <target>", "make $X", "make TARGET", "make -C out x"]
)
def test_what_may_exist_is_not_missing(project, command):
    assert project(FILES).missing(command) == ()


@pytest.mark.parametrize("line", ["include vendor/x.mk", "%:\n\t@:", ".DEFAULT:\n\t@:", "$(shell ls):\n\t@:"])
def test_nothing_is_missing_from_a_makefile_that_cannot_be_listed(project, line):
    assert project({"Makefile": f"a:\n\ta\n{line}\n"}).missing("make b") == ()
