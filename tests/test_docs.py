import re
import runpy
from pathlib import Path

import pytest

from syscomb.checks.listing import CHECKS

ROOT = Path(__file__).parents[1]
FOLDERS = ("benchmarks", "deploy", "docs", "examples", "monitoring", "schemas", "workers")
PAGES = sorted([*ROOT.glob("*.md"), *(page for folder in FOLDERS for page in (ROOT / folder).rglob("*.md"))])


def outside_code_blocks(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", outside_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_is_current():
    generator = runpy.run_path(str(ROOT / "docs/generate_reference.py"))
    written = generator["PAGE"].read_text(encoding="utf-8")
    assert written == generator["reference"](), "run python docs/generate_reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    prose = re.sub(r"(`+).+?\1", "", outside_code_blocks(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_check_is_documented():
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/checks.md").read_text(encoding="utf-8")))
    assert {check.name for check in CHECKS} <= documented
