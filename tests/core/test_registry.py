"""Plugins, as an installed package offers them."""

import sys

import pytest

from support.core_data import run_syscomb
from syscomb import SyscombError
from syscomb.checks.listing import CHECK_TYPES
from syscomb.core.registry import Plugin, Registry
from syscomb.formats.contract import Languages
from syscomb.formats.known import format_of, open_catalogue

PLUGINS = """
from syscomb.checks.contract import CERTAIN, Check
from syscomb.formats.subtitles.subrip import SubRipFile

class Captions(SubRipFile):
    suffixes = (".captions",)

class NoFerry(Check):
    name, needs_source = "ferry", False

    def suspects(self, sources, texts, origin, target):
        return True

    def find(self, source, text):
        if "ferry" in text.prose:
            yield self.found(CERTAIN, None, "we say boat")
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(group, *entry_points):
        (tmp_path / "harbour_plugins.py").write_text(PLUGINS)
        (info := tmp_path / "harbour_plugins-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: harbour-plugins\nVersion: 1\n")
        (info / "entry_points.txt").write_text("\n".join([f"[{group}]", *entry_points]))
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")

    yield install
    sys.modules.pop("harbour_plugins", None)


def test_plugins_follow_the_built_in_names_and_replace_none(install):
    install("syscomb.example", "tau = math:tau", "e = math:e", "pi = math:inf", "broken = no_such_module:x")
    registry = Registry("syscomb.example", {"pi": "math:pi", "one": 1}, Plugin.load)
    assert list(registry) == ["pi", "one", "broken", "e", "tau"]
    assert [round(registry[name]) for name in ("pi", "one", "tau")] == [3, 1, 6]
    assert "broken" in registry and "two" not in registry
    with pytest.raises(SyscombError, match=r"the plugin broken of syscomb\.example cannot be imported"):
        registry["broken"]


def test_a_format_is_found_by_its_suffix(install, tmp_path):
    install("syscomb.formats", "captions = harbour_plugins:Captions")
    (path := tmp_path / "a.captions").write_text("1\n00:00:01,000 --> 00:00:02,000\nAhoy\n")
    assert format_of(path) == "captions"
    assert type(open_catalogue(path, "captions", Languages(None, None))).__name__ == "Captions"


def test_a_check_takes_part_in_the_vote(install):
    install("syscomb.checks", "ferry = harbour_plugins:NoFerry")
    record = '{"outputs": {"a": "The ferry is late.", "b": "The ferry is late.", "c": "The boat is late."}}'
    assert "The boat is late." in run_syscomb("combine", "-", "--format", "text", stdin=record).stdout


def test_a_plugin_of_the_wrong_kind_is_named(install):
    install("syscomb.checks", "odd = math:pi")
    with pytest.raises(SyscombError, match=r"the plugin odd of syscomb\.checks must be a subclass of Check"):
        CHECK_TYPES["odd"]
