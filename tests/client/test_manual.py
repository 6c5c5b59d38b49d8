"""The recipes run as they stand, and the manual's links lead somewhere."""

import re

from tests.client.test_documents import blocks
from tests.support.manual import ROOT


def test_the_recipes(server, client, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKTELL_URL", server.url)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("docs/recipes.md", "python")), {})
    assert len(client.study("cheap").best()) > 1
    assert len((tmp_path / "trials.csv").read_text().splitlines()) == 1 + 10


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_has_its_target_and_the_readme_lists_every_page():
    pages, broken = sorted(ROOT.glob("docs/*.md")), []
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *pages]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    assert [
        page.name for page in pages if f"(docs/{page.name})" not in prose(ROOT / "README.md")
    ] == []
