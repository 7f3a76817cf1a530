"""Fixtures for all tests that translate files or projects."""

import json
import sys
from types import ModuleType

import pytest

from support.catalogues import run, save, shout
from support.services import write_engines


class Engines:
    """Three functions that translate into capitals, and the folder in which commands run."""

    def __init__(self, folder, module):
        self.folder, self.asked, self.answers = folder, [], dict.fromkeys("abc", shout)
        for name in "abc":
            setattr(module, name, self._function(name))
        tables = [f'[engines.{name}]\nkind = "python"\nfunction = "{module.__name__}:{name}"\n' for name in "abc"]
        save(folder, "engines.toml", "".join(tables))

    def _function(self, name):
        def translate(texts):
            self.asked += texts if name == "a" else []
            return list(map(self.answers[name], texts))

        return translate

    def translate(self, source, target, *flags, language="de"):
        """What it printed on standard error."""
        self.asked.clear()
        flags = "--engines", "engines.toml", "--target-lang", language, "--no-cache", *flags
        return run("translate", source, "-o", target, *flags).stderr

    def add(self, files, source, target, languages, settings="", engines=None):
        """Make the folder a project, with these files. By default, it has the three engines."""
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            save(self.folder, name, text)
        tables = write_engines(self.folder / "own.toml", engines) if engines else self.folder / "engines.toml"
        head = f'source_lang = "en"\ntarget_langs = {json.dumps(languages)}\n{settings}\n'
        save(
            self.folder,
            "syscomb.toml",
            f'{head}{tables.read_text()}[[files]]\nsource = "{source}"\ntarget = "{target}"\n',
        )

    def sync(self, *flags):
        """What it printed on standard error."""
        self.asked.clear()
        return run("sync", "--no-cache", *flags).stderr


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "project_engines", module := ModuleType("project_engines"))
    return Engines(tmp_path, module)
