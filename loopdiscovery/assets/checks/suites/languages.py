"""How each language's test files are known, and what a script has to say to run them. Patterns are regexes."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
    suffixes: str
    named: str  # found in the path of a file that is named as a test
    declares: str  # found in the text of a file that holds a test
    manifests: str  # found in the name of a file that makes its folder a project
    started_by: str  # found in a script that runs the tests, once quotes and commas are spaces
    tool: str  # the runner, where nothing names another
    placed: str = "(?!)"  # found in the path of a file that is a test only if its text says so


_TEST_TASK = r"\b(?:npm|pnpm|yarn|bun|turbo|nx|lerna|deno)\b[^\n]{0,80}[ =](?:test|e2e)\b"

PYTHON = Language(
    name="Python",
    suffixes="py",
    named=r"/test_[^/]*$|_test\.py$",
    placed=r"/tests\.py$",
    declares=r"(?m)^[ \t]*(?:async )?def test",
    manifests=r"^(?:pyproject\.toml|setup\.(?:py|cfg)|pytest\.ini|tox\.ini|manage\.py)$",
    started_by=r"\b(?:py\.?test|unittest|nose2|nosetests|stestr|tox|nox|DiscoverRunner|get_runner|pytestCheckHook)\b"
    r"|\b(?:manage\.py|django|hatch|setup\.py) +test\b",
    tool="pytest",
)
JAVASCRIPT = Language(
    name="JavaScript",
    suffixes="js jsx ts tsx mjs cjs mts cts",
    named=r"[._/](?:test|(?<!/)(?:spec|cy|e2e-spec))\.\w+$",
    placed=r"/(?:__tests__/|test/[^/]+$)|[.-](?:(?:test|spec)\.\w+|\w*test)\.\w+$",
    declares=r"(?m)^[ \t]*(?:await |void |Deno\.)?(?:describe|it|test|suite)(?:\.\w+)*[(`]",
    manifests=r"^(?:package\.json|deno\.jsonc?)$",
    started_by=rf"\b(?:vitest|jest|mocha|playwright +test|cypress|karma|node:test)\b| --test(?![\w-])|{_TEST_TASK}",
    tool="test",
)
GO = Language(
    name="Go",
    suffixes="go",
    named=r"_test\.go$",
    declares=r"(?m)^func (?:Test(?!Main\b)|Fuzz)|^var _ = (?:\w+\.)?Describe",
    manifests=r"^go\.mod$",
    started_by=r"(?i:\bgo\w{0,4}\W{1,4}test\b)|\b(?:gotestsum|ginkgo|buildGoModule)\b",
    tool="go test",
)
RUST = Language(
    name="Rust",
    suffixes="rs",
    named="(?!)",
    placed=r"/(?:src|tests)/",
    declares=r"#\[(?:\w+::)?(?:test|rstest|test_case)\b",
    manifests=r"^Cargo\.toml$",
    started_by=r"(?i:\b(?:cargo|cross)\b)[^\n]{0,40} test\b|\.args?\W{1,5}test\b"
    r"|\b(?:nextest|llvm-cov|tarpaulin|cargoTest|cargoNextest|buildRustPackage)\b",
    tool="cargo test",
)
RUBY = Language(
    name="Ruby",
    suffixes="rb",
    named=r"_(?:spec|test)\.rb$|/test/(?!.*\bapp/)(?:.*/)?test_(?!helper)[^/]*$",
    declares=r"""(?m)^[ \t]*(?:def test_|(?:test|it|specify|scenario|should|it_behaves_like)[ (]+["'{d])""",
    manifests=r"^Gemfile$|\.gemspec$",
    started_by=r"(?i:rspec|minitest|knapsack)|\bparallel[_:](?:test|spec)|\b(?:rails|rake) +(?:test|spec)|_test\.rb",
    tool="minitest",
)
JVM = Language(
    name="JVM",
    suffixes="java kt groovy scala",
    named=r"/src/\w*[tT]est\w*/.*(?:Tests?|IT|TestCase|Spec)\.\w+$",
    declares=r"@(?:Parameterized)?Test\b|Spec(?:ification)?\b",
    manifests=r"^(?:pom\.xml|build\.gradle(?:\.kts)?|build\.sbt)$",
    started_by=r"\b(?:gradlew?|mvn[wd]?|sbt|ant)\b[^\n]{0,120}(?:[tT]est|\b(?:check|build|verify|install|package)\b|\$)",
    tool="junit",
)
PHP = Language(
    name="PHP",
    suffixes="php",
    named=r"/[tT]ests?/.*Test\.php$",
    declares=r"(?m)function test|@test\b|#\[Test\]|^[ \t]*(?:it|test)\(",
    manifests=r"^composer\.json$",
    started_by=r"\b(?:phpunit|pest|paratest|codecept)\b|\b(?:artisan|composer) +test",
    tool="phpunit",
)
DOTNET = Language(
    name=".NET",
    suffixes="cs fs vb",
    named=r"(?:Tests?|Specs?|Facts)\.\w+$",
    declares=r"[\[<](?:\w*Fact|\w*Theory|Test|TestCase|TestMethod)\b",
    manifests=r"\.(?:cs|fs|vb)proj$",
    started_by=r"(?i)\bdotnet\W{0,4}(?:core)?test|vstest|\b(?:cake|nuke)\b|unity-test|[ -/]t(?:arget)?:test",
    tool="dotnet test",
)

SWIFT = Language(
    name="Swift",
    suffixes="swift",
    named=r"Tests/(?:.*/)?[^/]*Tests?\.swift$",
    declares=r"@Test\b|func test",
    manifests=r"^Package\.swift$",
    started_by=r"\b(?:swift|tuist) +test\b|\b(?:xcodebuild|fastlane|run_tests|bazel)\b",
    tool="swift test",
)
ELIXIR = Language(
    name="Elixir",
    suffixes="exs",
    named=r"_test\.exs$",
    declares=r"""(?m)^[ \t]*(?:(?:test|property|feature)[ (]+["~]|doctest )""",
    manifests=r"^mix\.exs$",
    started_by=r"\bmix +(?:(?:do|cmd) [^\n]{0,60})?(?:test|coveralls|check|ci|precommit)\b",
    tool="mix test",
)
DART = Language(
    name="Dart",
    suffixes="dart",
    named=r"_test\.dart$",
    declares=r"(?m)^[ \t]*(?:test\w*|\w+Test)(?:<.*>)?\(",
    manifests=r"^pubspec\.yaml$",
    started_by=r"(?i)(?:dart|flutter|very_good)\S{0,12} +(?:pub +)?(?:run +)?(?:test|drive|\$)"
    r"|\b(?:melos|mono_repo|test_with_coverage)\b",
    tool="dart test",
)

LANGUAGES = (PYTHON, JAVASCRIPT, GO, RUST, RUBY, JVM, PHP, DOTNET, SWIFT, ELIXIR, DART)
