from concurrent.futures import ThreadPoolExecutor

import loopdiscovery
from loopdiscovery.output.fleet import FORMATS


def test_the_table_sorts_and_a_row_opens_onto_its_handoffs(open_file, make_repo, tmp_path):
    repos = [make_repo(fixture=name) for name in ("lantern", "orchard")]
    repos.append(repos[1].path.with_name("<b>quince\u202e"))
    make_repo(fixture="orchard").path.rename(repos[2])
    with ThreadPoolExecutor(1) as executor:
        (tmp_path / "fleet.html").write_text(FORMATS["html"](loopdiscovery.fleet(repos, executor=executor)), "utf-8")
    page = open_file(tmp_path / "fleet.html", viewport={"width": 320, "height": 640})
    names = page.locator("tbody td > b")
    assert names.all_inner_texts() == [r"<b>quince\u202e", "orchard", "lantern"]
    page.get_by_role("button", name="Repository").click()
    assert names.all_inner_texts() == [r"<b>quince\u202e", "lantern", "orchard"]
    assert page.locator("details[open]").count() == 0
    page.locator(".shared a", has_text="orchard").first.click()
    assert "a type error fails ci.yml" in page.locator("details[open]").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
