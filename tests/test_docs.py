"""The manual holds together: its links lead somewhere, and its index reaches every page."""

import re
from pathlib import Path

from app.features.help.manual import _anchor

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "code", prose(page))):
        name, _, anchor = link.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def leads_somewhere(target, anchor):
    if not target.exists():
        return False
    return not anchor or anchor in map(_anchor, re.findall(r"^#+ (.+)", prose(target), re.MULTILINE))


def test_every_link_leads_to_a_page_and_a_heading():
    broken = [(page.name, *link) for page in PAGES for link in links(page) if not leads_somewhere(*link)]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "index.md"
    assert set(ROOT.glob("docs/**/*.md")) - {index, *(target for target, _ in links(index))} == set()


def test_every_picture_is_shown():
    shown = {target for page in PAGES for target, _ in links(page)}
    assert set(ROOT.glob("docs/images/*")) - shown == set()
