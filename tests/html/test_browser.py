"""The page in a real browser."""

from pathlib import Path

import pytest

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
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    assert "script-src" in str(page.trouble)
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


def test_the_graphs_counts_add_up_and_a_typed_path_opens_that_doc(visit, make_repo):
    files = {"pruning.md": "", "tests/fixtures/sample.md": ""}
    page = visit(make_repo(DOCS | files, commit=False))
    assert " ".join(page.inner_text("#docs .tally").split()).startswith("6 docs: 3 within reach 2 unreachable 1 sample")
    assert page.locator("#listing h4").all_text_contents()[-2:] == ["Unreachable · 2", "Samples · 1"]

    for typed, path in {"pruning.md": "pruning.md", "./docs/guide.md#a": "docs/guide.md"}.items():
        page.fill("#search", typed)
        page.keyboard.press("Enter")
        assert page.text_content("#trail [aria-current]") == path

    page.fill("#search", "")
    page.select_option("#filter", "samples")
    assert drawn(page) == ["sample.md"]
    page.evaluate("addEventListener('unload', () => {})")  # so that Back loads the page anew, and refills its form
    page.goto("about:blank")
    page.go_back()
    assert page.text_content("#trail button") == page.text_content("#filter :checked")


def test_a_large_graph_is_folded_and_unfolds_down_to_a_doc(visit, make_repo):
    many = {f"varieties/apple{number:03}.md": "" for number in range(200)}
    page = visit(make_repo(DOCS | many, commit=False))
    assert drawn(page, ".folded") == ["varieties/"]

    page.locator("#picture").scroll_into_view_if_needed()
    box = f"{GRAPH}.$('.folded')"
    place, shown = page.evaluate(f"[{box}.position(), {box}.renderedPosition()]")
    page.hover("#picture", position=shown)
    page.mouse.down()
    for step in (20, 40):
        page.hover("#picture", position={"x": shown["x"] - step, "y": shown["y"] + step})
    page.mouse.up()
    assert page.evaluate(f"{box}.position()") == place
    assert page.evaluate(f"{box}.renderedPosition()") != shown

    page.click("#picture", position=page.evaluate(f"{box}.renderedPosition()"))
    page.wait_for_selector("#trail [aria-current]:text-is('varieties/')")
    page.keyboard.press("Escape")
    assert "AGENTS.md" in drawn(page)
    page.click("#listing button:has-text('varieties/')")
    assert 1 < len(drawn(page)) < 50
    assert page.evaluate(f"{GRAPH}.$('[docs]').reduce((sum, box) => sum + box.data('docs').length, 0)") == 200
    page.locator("#listing button").last.click()
    assert drawn(page)[-1] == "apple199.md"
    page.click("#trail button:text-is('All docs')")
    assert "AGENTS.md" in drawn(page)


def test_the_patch_is_exact_from_the_button_a_selection_and_the_download(visit, make_repo, run):
    files = {"AGENTS.md": "# Café\r\n\r\nRead [100% of it](docs/guide.md).\r\n", "docs/care/guide.md": "# Guide\n"}
    repo = make_repo(files, commit=False)
    patch = run("explain", 1, repo, "--format", "patch").out
    page = visit(repo)
    page.evaluate("addEventListener('paste', event => window.pasted = event.clipboardData.getData('text/plain'))")

    def pasted():
        page.press("#search", "ControlOrMeta+v")
        return page.evaluate("window.pasted")

    def copy_by_hand(selector):
        page.click(selector)
        page.locator(selector).select_text()
        page.keyboard.press("ControlOrMeta+c")
        return pasted()

    assert "\r\n" in patch
    assert copy_by_hand("#handoff-1 pre") == patch
    assert copy_by_hand("#handoff-1 .added").strip() == "+Read [100% of it](docs/care/guide.md)."
    page.click("#handoff-1 button:text-is('Copy')")
    page.wait_for_selector("button:text-is('Copied')")
    assert pasted() == patch
    with page.expect_download() as download:
        page.click("#handoff-1 a[download]")
    assert Path(download.value.path()).read_bytes() == patch.encode()


def test_one_finds_ones_way_and_keeps_the_theme(visit, make_repo):
    page = visit(make_repo(fixture="orchard", commit=False), viewport={"width": 1280, "height": 1400})
    for link in page.locator("nav a").all():
        link.click()
        page.wait_for_selector(f"nav [aria-current][href='{link.get_attribute('href')}']")
    page.click("#duties a:text-is('handoff 1')")
    assert page.get_attribute(":target", "id") == "handoff-1"
    assert page.evaluate("[...document.querySelectorAll('a[href^=\"#\"]')].every(a => document.querySelector(a.hash))")

    page.click("#theme")
    chosen = page.get_attribute("html", "data-theme")
    page.reload()
    assert page.get_attribute("html", "data-theme") == chosen


@pytest.mark.usefixtures("only_chromium")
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


def test_a_phone_shows_everything_and_keeps_the_dates_in_view(visit, make_repo, run, tmp_path):
    repo = make_repo(WRAPPED | DOCS | {f"docs/{'long' * 40}.md": f"[x]({'gone' * 60}.md)"}, commit=False)
    scope = ("--sessions-from", sessions(tmp_path / "sessions", {0: FAILING, 2: FAILING, 9: CLEAN}))
    assert run("ledger", "declare", 1, repo, *scope, "--at", "2026-03-05").status == 0
    page = visit(repo, *scope, viewport={"width": 320, "height": 640})
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320

    page.evaluate("scrollBy(0, document.querySelector('.timeline').getBoundingClientRect().top)")
    bar = page.locator("nav").bounding_box()
    assert page.locator(".dates").bounding_box()["y"] == pytest.approx(bar["y"] + bar["height"], abs=1)

    page.fill("#search", "guide")
    page.keyboard.press("Enter")
    box = page.evaluate(f"{GRAPH}.$('.focused').renderedBoundingBox()")
    assert 0 < box["x1"] < box["x2"] < page.evaluate(f"{GRAPH}.width()")


@pytest.mark.usefixtures("only_chromium")
def test_a_swipe_across_moves_the_picture_and_a_swipe_up_moves_the_page(visit, make_repo):
    page = visit(make_repo(DOCS, commit=False), viewport={"width": 320, "height": 640}, has_touch=True)
    page.locator("#picture").scroll_into_view_if_needed()
    touch = page.context.new_cdp_session(page)

    def swipe(across, down):
        frame, box = page.locator("#picture").bounding_box(), page.evaluate(f"{GRAPH}.$('.entry').renderedPosition()")
        for step in range(5):
            point = {"x": frame["x"] + box["x"] + across * step, "y": frame["y"] + box["y"] + down * step}
            touch.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    left, top = page.evaluate(f"[{GRAPH}.pan().x, scrollY]")
    swipe(20, 0)
    assert page.evaluate(f"{GRAPH}.pan().x") > left
    swipe(0, -20)
    assert page.evaluate("scrollY") > top
    assert page.text_content("#trail [aria-current]") == "All docs"


@pytest.mark.usefixtures("only_chromium")
def test_it_reads_without_javascript(visit, make_repo):
    page = visit(make_repo({"notes/forgotten.md": ""}, fixture="orchard", commit=False), java_script_enabled=False)
    assert page.is_visible("#handoff-1 h3")
    assert page.locator("button:visible, input:visible").count() == 0
    page.click("summary:has-text('Unreachable docs')")
    assert page.is_visible("#docs td:has-text('notes/forgotten.md')")
