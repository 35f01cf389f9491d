"""Each case has files that its commands run, which are the control, and files that they pass over."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.syntax.javascript import parse_javascript, strings_in
from loopdiscovery.syntax.node import ParseError
from tests.suites.files import package, unrun, written

CRATES = {
    "Cargo.toml": "[package]\nname = 'top'\n[workspace]\nmembers = ['crates/*']\n",
    "crates/a/Cargo.toml": "[package]\nname = 'a'\n",
    "crates/b/Cargo.toml": "[package]\nname = 'b'\n",
}
RAKEFILE = """Rake::TestTask.new(:test) do |t|
  t.test_files = FileList["test/**/*_test.rb"]
end
RSpec::Core::RakeTask.new(:spec)
task default: [:test]
"""
CASES = {
    "pytest": (
        {
            "pyproject.toml": "[tool.pytest.ini_options]\ntestpaths = ['tests']\n",
            "own/pytest.ini": "[pytest]\r\npython_files = test_*.py\r\n",
        },
        ["uv run pytest --cov lib --ignore tests/slow", "pytest own"],
        "tests/test_a.py own/test_b.py",
        "lib/test_c.py tests/slow/test_d.py own/e_test.py",
    ),
    "pytest with a quoted option": (
        {"pyproject.toml": """[tool.pytest.ini_options]\naddopts = "-m 'not (slow or lib)'"\ntestpaths = 'tests'\n"""},
        ["pytest"],
        "tests/test_a.py",
        "lib/test_c.py",
    ),
    "unittest": (
        {"tests/in/__init__.py": ""},
        ["python -m unittest discover tests"],
        "tests/in/test_a.py",
        "tests/out/test_b.py",
    ),
    "vitest": (
        {
            "vitest.config.ts": "const own = [path.join(__dirname, 'src/**/*.{test,spec}.?(c)ts')] as const\n"
            "export default defineConfig({ resolve: { alias: [{ find: /^@[^/]+\\(/ }] }, test: { projects: [\n"
            "{ test: { name: 'a', include: [...own] } }, { test: { name: 'b', include: ['lib/**'] } }] } })",
        },
        ["vitest run --project a"],
        "src/a.test.ts",
        "lib/b.test.ts other/c.test.ts",
    ),
    "jest": (
        {"jest.config.js": "module.exports = { roots: ['<rootDir>/src'], testPathIgnorePatterns: ['/old/'] }"},
        ["jest --ci"],
        "src/a.test.ts src/__tests__/b.ts",
        "lib/c.test.ts src/old/d.test.ts",
    ),
    "bun-node-playwright": (
        {"playwright.config.ts": "export default defineConfig({ testDir: './e2e' })"},
        ["bun test ./src", "node --test lib/*.test.ts", "npx playwright test"],
        "src/a.test.ts lib/b.test.ts e2e/c.spec.ts",
        "lib/src/d.test.ts",
    ),
    "workspace": (
        {
            "package.json": '{"workspaces": ["apps/*"], "nx": {}, "scripts": {"own": "vitest run tools/"}}',
            "nx.json": "{}",
            **{f"apps/{name}/package.json": package(name, test="vitest run") for name in "abc"},
        },
        ["turbo test --filter a", "pnpm --filter b test", "nx run-many -t own"],
        "apps/a/x.test.ts apps/b/x.test.ts tools/x.test.ts",
        "apps/c/x.test.ts",
    ),
    "go": (
        {"go.mod": "module m\n", "inner/go.mod": "module m/inner\n"}
        | {
            f"{tag}/a_test.go": f"//go:build {tag} && !plan9\n\npackage p\nfunc TestIt() {{}}"
            for tag in ("set", "unset")
        },
        ["go test -tags set ./...", "cd inner && go test -race"],
        "a_test.go inner/b_test.go",
        "inner/deep/c_test.go unset/a_test.go",
    ),
    "cargo": (
        CRATES | {".cargo/config.toml": "[alias]\nci = 'nextest run'\n"},
        ["cargo ci", "cargo test -p a --lib", "cargo test --workspace --doc"],
        "tests/a.rs crates/a/src/lib.rs",
        "crates/a/tests/b.rs crates/b/src/lib.rs",
    ),
    "rake": ({"Rakefile": RAKEFILE}, ["bundle exec appraisal rails-8 rake"], "test/a_test.rb", "spec/b_spec.rb"),
    "rspec-rails": (
        {"config/application.rb": ""},
        ["bundle exec rspec spec/models", "rails db:prepare test"],
        "spec/models/a_spec.rb test/b_test.rb",
        "spec/jobs/c_spec.rb test/system/d_test.rb",
    ),
    "gradle": (
        {"settings.gradle": "include 'a', 'b'\n", "a/build.gradle": "", "b/build.gradle": ""},
        ["./gradlew :a:test", "./gradlew build -x test"],
        "a/src/test/java/com/example/ATest.java",
        "b/src/test/java/com/example/BTest.java",
    ),
    "maven": (
        {
            "pom.xml": "<modules><module>a</module><!-- <module>b</module> --></modules>",
            "a/pom.xml": "",
            "b/pom.xml": "",
        },
        ["mvn -B test", "mvn -f b/pom.xml -DskipTests install"],
        "a/src/test/java/ATest.java",
        "a/src/test/java/AIT.java b/src/test/java/BTest.java",
    ),
    "phpunit": (
        {"phpunit.xml.dist": '<testsuite name="u"><directory>tests/Unit</directory></testsuite>'},
        ["vendor/bin/phpunit"],
        "tests/Unit/ATest.php",
        "tests/Feature/BTest.php",
    ),
    "swift": (
        {"A/Package.swift": "", "B/Package.swift": ""},
        ["swift test --package-path A"],
        "A/Tests/ATests/OneTests.swift",
        "B/Tests/BTests/TwoTests.swift",
    ),
    "pytest-markers": (
        {"tests/test_a.py": "import pytest\n@pytest.mark.api\ndef test_it(): pass\n"},
        ["pytest tests -m 'api and not slow'", "pytest lib -m 'api or not slow'"],
        "lib/test_c.py",
        "tests/test_b.py",
    ),
    "pytest-markers-from-outside": (
        {
            "tests/test_a.py": "import pytest\n@pytest.mark.api\ndef test_it(): pass\n",
            "tests/conftest.py": "def pytest_itemcollected(item):\n    item.add_marker('api')\n",
        },
        ["pytest tests -m api"],
        "tests/test_b.py",
        "lib/test_c.py",
    ),
    "playwright-projects": (
        {
            "playwright.config.ts": "export default defineConfig({ projects: [{ name: 'in', testDir: 'in' },\n"
            "{ name: 'web', testDir: 'web', dependencies: ['in'] }, { name: 'b', testDir: 'b' },\n"
            "{ name: 'book', testDir: 'book' }] })"
        },
        ["npx playwright test --project=web", "npx playwright test --project b"],
        "in/a.spec.ts web/b.spec.ts b/c.spec.ts",
        "book/d.spec.ts",
    ),
    "mix": (
        {
            "mix.exs": 'apps_path: "apps"',
            "apps/a/mix.exs": "",
            "cli/mix.exs": "",
            "apps/a/test/test_helper.exs": "ExUnit.start(exclude: [:search, mail: true])\n",
            "apps/a/test/b_test.exs": '@moduletag :search\ntest "it" do\nend\n',
            "apps/a/test/c_test.exs": '@moduletag :mail\ntest "it" do\nend\n',
        },
        ["mix test", "mix test --include search", "mix run test/seeds.exs"],
        "apps/a/test/a_test.exs",
        "apps/a/test/c_test.exs cli/test/d_test.exs",
    ),
    "dart": (
        {"pubspec.yaml": "flutter_test:", "a/pubspec.yaml": "", "b/pubspec.yaml": "", "c/pubspec.yaml": ""},
        ["flutter test --coverage", "cd a && dart test", "cd b && dart pub run test"],
        "test/a_test.dart a/test/b_test.dart b/test/c_test.dart",
        "c/test/d_test.dart",
    ),
    "flutter-plugin": (
        {"a/android/build.gradle": "", "b/android/build.gradle": "", "a/example/android/settings.gradle": ""},
        ["cd a/example/android && ./gradlew testDebugUnitTest"],
        "a/android/src/test/java/ATest.java",
        "b/android/src/test/java/BTest.java",
    ),
    "gradle with projects that can stand alone": (
        {"settings.gradle": "include 'a'"}
        | {f"{one}/{name}.gradle": "" for one in "ab" for name in ("build", "settings")},
        ["./gradlew test"],
        "a/src/test/java/ATest.java",
        "b/src/test/java/BTest.java",
    ),
    "dotnet": (
        {"All.sln": 'Project("x") = "A", "tests\\A\\A.csproj"\n', "tests/A/A.csproj": "", "tests/B/B.csproj": ""},
        ["dotnet test -c Release"],
        "tests/A/OneTests.cs",
        "tests/B/TwoTests.cs",
    ),
}


@pytest.mark.parametrize(("files", "commands", "collected", "passed_over"), CASES.values(), ids=CASES)
def test_only_the_files_that_no_command_collects_are_reported(report, files, commands, collected, passed_over):
    assert unrun(report(written(f"{collected} {passed_over}") | files, *commands)) == set(passed_over.split())


@given(
    st.lists(st.sampled_from([*"{}[]():,=/'\"`\\\n", "const ", "a", "...", " as ", "join", "=>", "/*"]), max_size=40)
)
def test_any_text_is_read_as_javascript_or_refused(pieces):
    try:
        module = parse_javascript("".join(pieces), "/here")
    except ParseError:
        return
    assert all(1 <= each.line <= pieces.count("\n") + 1 for each in strings_in(module))
