from concurrent.futures import ThreadPoolExecutor

import loopdiscovery
from loopdiscovery.output.fleet import FORMATS


def test_the_table_sorts_and_a_row_opens_onto_its_handoffs(browser, make_repo, tmp_path):
    repos = [make_repo(fixture=name) for name in ("lantern", "orchard")]
    repos.append(repos[1].path.with_name("<b>quince"))
    make_repo(fixture="orchard").path.rename(repos[2])
    with ThreadPoolExecutor(1) as executor:
        (tmp_path / "fleet.html").write_text(FORMATS["html"](loopdiscovery.fleet(repos, executor=executor)), "utf-8")
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto((tmp_path / "fleet.html").as_uri())
    names = page.locator("tbody td > b")
    assert names.all_inner_texts() == ["<b>quince", "orchard", "lantern"]
    page.get_by_role("button", name="Repository").click()
    assert names.all_inner_texts() == ["<b>quince", "lantern", "orchard"]
    assert page.locator("details[open]").count() == 0
    page.locator(".shared a", has_text="orchard").first.click()
    assert "a type error fails ci.yml" in page.locator("details[open]").inner_text()
    assert trouble == []
