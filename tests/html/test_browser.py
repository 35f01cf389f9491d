"""The page in real Chromium."""

from pathlib import Path

from tests.html.repos import CLEAN, DOCS, FAILING, WRAPPED, sessions

TAG = "<img src=x onerror=alert(1)>"
SCRIPT = "<script>alert(2)</script>"
# Cytoscape keeps its instance on the container.
GRAPH = "document.getElementById('picture')._cyreg.cy"


def drawn(page, kind="node[name]"):
    return page.evaluate(f"kind => {GRAPH}.$(kind).map(node => node.data('name'))", kind)


def listed(page, title):
    return page.locator(f"#listing h4:text-is('{title}') + ul li").all_text_contents()


def test_names_and_commands_that_look_like_markup_stay_text(visit, make_repo):
    files = {
        "AGENTS.md": f"# {SCRIPT}\n\nAlways run `make lint X='{SCRIPT}'` before every commit.\n\n[a](<a&gt;\"b.md>)\n",
        "Makefile": f"lint:\n\truff check '{TAG}'\n",
        ".github/workflows/ci.yml": f"name: '{SCRIPT}'\non: push\njobs:\n  a:\n    steps:\n      - run: pytest\n",
        f"docs/{SCRIPT}.md": "[gone](<!--gone.md)\n",
        f"docs/{TAG}.md": "# {{ 7 * 191 }}\n",
    }
    page = visit(make_repo(files, commit=False))
    assert SCRIPT in page.text_content("#duties")
    assert TAG in page.text_content("#duties")
    assert SCRIPT in page.text_content("#inventory")
    assert f"docs/{SCRIPT}.md" in drawn(page)
    page.fill("#search", "onerror")
    page.keyboard.press("Enter")
    assert page.text_content("#trail [aria-current]") == f"docs/{TAG}.md"
    assert page.locator("img, main script:not(#graph-data)").count() == 0


def test_the_policy_refuses_a_script_that_the_page_did_not_bring(visit, make_repo):
    page = visit(make_repo({"main.py": ""}, commit=False))
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    page.trouble.clear()


def test_search_filter_and_focus_work_by_keyboard(visit, make_repo):
    page = visit(make_repo(DOCS, commit=False))
    assert drawn(page, ".entry") == ["AGENTS.md"]
    assert drawn(page, ".broken") == ["docs/guide.md"]
    assert drawn(page, ".unreachable") == ["notes/forgotten.md"]

    page.keyboard.press("/")
    page.keyboard.type("GUIDE")
    assert drawn(page) == ["guide.md"]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert drawn(page) == ["AGENTS.md", "docs/guide.md", "grafting.md", "docs/care/pruning.md"]
    assert page.evaluate(f"{GRAPH}.edges().length") == 3
    assert listed(page, "How an agent gets here") == ["AGENTS.mdentry point"]
    assert "line 3: no such file" in listed(page, "Broken links")[0]
    page.keyboard.press("Escape")
    assert len(listed(page, "1 doc found")) == 1

    page.fill("#search", "nothing of the kind")
    assert drawn(page) == []
    assert listed(page, "Nothing found")
    page.fill("#search", "")
    page.select_option("#filter", "unreachable")
    assert drawn(page) == ["forgotten.md"]

    zoom = page.evaluate(f"{GRAPH}.zoom()")
    page.press("#picture", "+")
    page.hover("#listing button")
    page.evaluate(f"{GRAPH}.resize() && null")  # as Cytoscape does a moment after the hover
    assert page.evaluate(f"{GRAPH}.zoom()") > zoom


def test_a_large_graph_is_folded_and_unfolds_down_to_a_doc(visit, make_repo):
    many = {f"varieties/apple{number:03}.md": "" for number in range(200)}
    page = visit(make_repo(DOCS | many, commit=False))
    assert drawn(page, ".folded") == ["varieties/"]

    page.locator("#picture").scroll_into_view_if_needed()
    page.click("#picture", position=page.evaluate(f"{GRAPH}.$('.folded').renderedPosition()"))
    page.wait_for_selector("#trail [aria-current]:text-is('varieties/')")
    assert 1 < len(drawn(page)) < 50
    assert page.evaluate(f"{GRAPH}.$('[docs]').reduce((sum, box) => sum + box.data('docs').length, 0)") == 200
    page.locator("#listing button").last.click()
    assert drawn(page)[-1] == "apple199.md"
    page.click("#trail button:text-is('All docs')")
    assert "AGENTS.md" in drawn(page)


def test_the_copied_and_the_downloaded_patch_are_exact(visit, make_repo, run):
    files = {"AGENTS.md": "# Café\r\n\r\nRead [100% of it](docs/guide.md).\r\n", "docs/care/guide.md": "# Guide\n"}
    repo = make_repo(files, commit=False)
    patch = run("explain", 1, repo, "--format", "patch").out
    page = visit(repo, permissions=["clipboard-read", "clipboard-write"])
    page.click("#handoff-1 button:text-is('Copy')")
    page.wait_for_selector("button:text-is('Copied')")
    assert "\r\n" in patch
    assert page.evaluate("navigator.clipboard.readText()") == patch
    with page.expect_download() as download:
        page.click("#handoff-1 a[download]")
    assert Path(download.value.path()).read_bytes() == patch.encode()


def test_the_theme_follows_the_system_and_the_switch_and_print_is_light(visit, make_repo):
    page = visit(make_repo(fixture="orchard", commit=False), color_scheme="dark")

    def is_dark():
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    box_colour = f"{GRAPH}.$('.entry').style('background-color')"
    dark_box = page.evaluate(box_colour)
    assert is_dark()
    assert not page.is_visible("#handoff-2 .patch")
    page.emulate_media(media="print")
    assert not is_dark()
    assert page.evaluate("document.querySelector('#handoff-2 .patch').checkVisibility()")
    page.emulate_media(media="screen")
    page.press("#theme", "Enter")
    assert not is_dark()
    assert page.evaluate(box_colour) != dark_box


def test_nothing_overflows_a_phone(visit, make_repo, run, tmp_path):
    repo = make_repo(WRAPPED | DOCS | {f"docs/{'long' * 40}.md": f"[x]({'gone' * 60}.md)"}, commit=False)
    scope = ("--sessions-from", sessions(tmp_path / "sessions", {0: FAILING, 2: FAILING, 9: CLEAN}))
    assert run("ledger", "declare", 1, repo, *scope, "--at", "2026-03-05").status == 0
    page = visit(repo, *scope, viewport={"width": 320, "height": 640})
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_it_reads_without_javascript(visit, make_repo):
    page = visit(make_repo({"notes/forgotten.md": ""}, fixture="orchard", commit=False), java_script_enabled=False)
    assert page.is_visible("#handoff-1 h3")
    assert page.locator("button:visible, input:visible").count() == 0
    page.click("summary:has-text('Unreachable docs')")
    assert page.is_visible("#docs td:has-text('notes/forgotten.md')")
