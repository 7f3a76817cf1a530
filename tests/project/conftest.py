import sys
from types import ModuleType

import pytest

from support.catalogues import run, save, shout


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


@pytest.fixture
def engines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "project_engines", module := ModuleType("project_engines"))
    return Engines(tmp_path, module)
