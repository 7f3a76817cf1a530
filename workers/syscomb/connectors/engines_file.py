"""Reads the engines file, or the same from a dict."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import ValidationError

from syscomb.connectors.kinds import KINDS
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_toml
from syscomb.core.limits import MAX_ENGINES
from syscomb.core.verdicts import JUDGE
from syscomb.remote.contract import Connector
from syscomb.remote.errors import MissingKeyError

if TYPE_CHECKING:
    from syscomb.judge.service import JudgeService

Engines = str | os.PathLike[str] | Mapping[str, Mapping[str, Any] | Callable[..., Any]]

# syscomb.toml is an engines file with these besides.
PROJECT_KEYS = (
    "version",
    "source_lang",
    "target_langs",
    "instructions",
    "glossary",
    "memory",
    "profile",
    "languages",
    "files",
)

_NAME = re.compile(r"\w[\w.+@ -]{0,63}")  # it becomes a file's name, and part of a consumer group's
_SECRET = re.compile(r"(api_?|auth_?)?(key|token|secret|password)", re.IGNORECASE)
_Kind = TypeVar("_Kind", bound=Connector)


@dataclass
class EnginesFile:
    connectors: dict[str, Connector]
    judge: "JudgeService | None" = None
    weights: dict[str, float] | None = None  # by engine, those other than 1
    folder: Path = field(default_factory=Path.cwd)
    _missing_key: str | None = None

    def only(self, names: Collection[str]) -> Self:
        """These engines, or all if none is named, without the judge."""
        for name in set(names) - self.connectors.keys():
            raise SyscombError(f"there is no engine {name!r}, only {', '.join(self.connectors)}")
        return replace(self, connectors={name: self.connectors[name] for name in names or self.connectors}, judge=None)

    def open(self) -> Self:
        """A key that is missing is reported by `check_keys`, since an estimate needs none."""
        labelled = {f"engine {name!r}": each for name, each in self.connectors.items()} | {"the judge": self.judge}
        for label, connector in labelled.items():
            try:
                if connector:
                    connector.open(self.folder)
            except MissingKeyError as error:
                self._missing_key = self._missing_key or f"{label}: {error}"
            except SyscombError as error:
                raise SyscombError(f"{label}: {error}") from None
        return self

    def check_keys(self) -> Self:
        if self._missing_key:
            raise SyscombError(self._missing_key)
        return self


def read_engines(engines: Engines, *, to_ask: bool = True) -> EnginesFile:
    """Check the settings, but open nothing. Unless engines are `to_ask`, there need be none, or only their weights."""
    where = "" if isinstance(engines, Mapping) else f"{engines}: "
    document = _as_document(engines) if isinstance(engines, Mapping) else _read_document(Path(engines))
    tables = {
        name: {"kind": "python", "function": each} if callable(each) else each
        for name, each in document.get("engines", {}).items()
    }
    if not to_ask <= len(tables) <= MAX_ENGINES:
        raise SyscombError(f"{where}{len(tables)} engines are named; name from 1 to {MAX_ENGINES}")
    connectors = {}
    for name, table in tables.items():
        try:
            connectors[name] = _connector(name, table, to_ask)
        except SyscombError as error:
            raise SyscombError(f"{where}engine {name!r}: {error}") from None
    try:
        judge = _judge(document["judge"], connectors) if "judge" in document else None
    except SyscombError as error:
        raise SyscombError(f"{where}the judge: {error}") from None
    weights = {name: each.weight for name, each in connectors.items() if each.weight != 1}
    folder = Path.cwd() if isinstance(engines, Mapping) else Path(engines).absolute().parent
    connectors = {name: each for name, each in connectors.items() if "kind" in tables[name]}
    return EnginesFile(connectors, judge, weights or None, folder)


def open_engines(engines: Engines) -> EnginesFile:
    return read_engines(engines).open().check_keys()


def open_judge(engines: Engines) -> EnginesFile:
    """Only the judge and the weights, for outputs that come from elsewhere."""
    return replace(read_engines(engines, to_ask=False), connectors={}).open().check_keys()


def _as_document(engines: Mapping[str, Any]) -> Mapping[str, Any]:
    """A dict has the file's shape, or is just its engines."""
    tables, judge = engines.get("engines"), engines.get("judge")
    has_tables = isinstance(tables, Mapping) and not isinstance(tables.get("kind"), str)
    return engines if has_tables or (len(engines) == 1 and isinstance(judge, Mapping)) else {"engines": engines}


def _read_document(path: Path) -> dict[str, Any]:
    document = read_toml(path)
    unknown = document.keys() - {"engines", "judge", *PROJECT_KEYS}
    if unknown or not isinstance(document.get("engines", {}), dict):
        found = f", and has {min(unknown)[:40]!r}" if unknown else ""
        raise SyscombError(f"{path}: must hold a table [engines.NAME] for each engine, and perhaps [judge]{found}")
    return document


def _connector(name: str, table: Any, to_ask: bool) -> Connector:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise SyscombError("name it with up to 64 letters, digits, dots and hyphens")
    if not to_ask and isinstance(table, Mapping) and table.keys() == {"weight"}:
        return _with_settings(Connector, table)
    if not isinstance(table, Mapping) or not isinstance(kind := table.get("kind"), str):
        raise SyscombError(f"give it a kind: {', '.join(KINDS)}")
    if kind not in KINDS:
        raise SyscombError(f"there is no kind {kind!r}; choose from {', '.join(KINDS)}")
    return _with_settings(KINDS[kind], table)


def _judge(table: Any, engines: Collection[str]) -> "JudgeService":
    from syscomb.judge.service import JudgeService

    if not isinstance(table, Mapping) or table.get("kind", "openai") != "openai":
        raise SyscombError('write it as one table [judge], with kind = "openai" and a model')
    if JUDGE in engines:
        raise SyscombError(f"an engine is named {JUDGE} too; rename that one")
    for setting in table.keys() & {"tier", "weight"}:
        raise SyscombError(f"{setting} is a setting of engines; take it out")
    return _with_settings(JudgeService, table)


def _with_settings(kind: type[_Kind], table: Mapping[str, Any]) -> _Kind:
    try:
        return kind(**{name: value for name, value in table.items() if name != "kind"})
    except ValidationError as error:
        # The value stays out of the message, since it may be a key.
        fault = error.errors(include_input=False)[0]
        setting = str(fault["loc"][0])
        if fault["type"] != "extra_forbidden":
            raise SyscombError(f"{setting}: {fault['msg'].removeprefix('Value error, ')}") from None
        if _SECRET.fullmatch(setting):
            raise SyscombError(f"{setting}: put the key in a variable, and name that variable as key_env") from None
        raise SyscombError(f"there is no setting {setting!r}; use {', '.join(kind.model_fields)}") from None
