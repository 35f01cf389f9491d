import json

from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.assets.gates.github.expressions import holds, render
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.opening import open_snapshot

CONDITIONS = st.recursive(
    st.sampled_from(["true", "false", "vars.a", "vars.b"]),
    lambda inner: (
        inner.map("!({})".format) | st.builds("({} {} {})".format, inner, st.sampled_from(["&&", "||"]), inner)
    ),
    max_leaves=8,
)
PIECES = ["${{", "}}", "(", ")", "[", "]", ".", "'", ",", "!", "==", "&&", "a", "fromJSON", "format", "1", " ", "*"]
KEYS = """on push jobs steps run uses with if needs strategy matrix include exclude env script rules extends only
    workflows commands parameters pipelines default step parallel template updates repos hooks a_task""".split()  # noqa: SIM905
DOCUMENTS = st.recursive(
    st.sampled_from([None, "", "push", "pytest", "./", "jobs", "${{ matrix.jobs }}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=6),
    max_leaves=20,
)
FILES = """.gitlab-ci.yml .circleci/config.yml .buildkite/pipeline.yml azure-pipelines.yml .travis.yml .cirrus.yml
    bitbucket-pipelines.yml .woodpecker.yml .github/dependabot.yml .pre-commit-config.yaml lefthook.yml
    package.json action.yml""".split()  # noqa: SIM905


@given(CONDITIONS, st.booleans(), st.booleans())
def test_an_answer_given_without_the_values_holds_for_all_values(condition, a, b):
    as_python = condition.replace("&&", "and").replace("||", "or").replace("!", "not ").replace("vars.", "")
    truth = eval(as_python, {"true": True, "false": False, "a": a, "b": b})
    assert holds(condition, {"vars.a": a, "vars.b": b}) is truth
    assert holds(condition, {}) in (None, truth)


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_can_be_evaluated(text):
    assert holds(text, {}) in (True, False, None)
    assert render(f"before {text}", {}).startswith("before ")


def test_deep_nesting_is_unknown():
    assert holds("(" * 250 + "true" + ")" * 250, {}) is None


def test_values_that_multiply_are_unknown():
    assert render("${{ env.a }}" * 1000, {"env.a": "x" * 1000}) == "${ENV_A}" * 1000


@given(DOCUMENTS)
def test_files_of_any_shape_give_gates_with_reasons(tmp_path_factory, document):
    root = tmp_path_factory.getbasetemp() / "any-shape"
    texts = dict.fromkeys(FILES, document)
    texts[".github/workflows/ci.yml"] = {"on": "push", "jobs": {"a": document, "b": {"steps": document}}}
    for path, value in texts.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(json.dumps(value))
    with open_snapshot(root) as snapshot:
        gates = Survey(snapshot).gates.gates
    assert gates
    assert all(gate.reason for gate in gates)
