"""Reads the engines file, or the same from a dict."""

import os
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from syscomb.connectors.kinds import KINDS
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.limits import MAX_ENGINES
from syscomb.remote.contract import Connector

Engines = str | os.PathLike[str] | Mapping[str, Mapping[str, Any] | Callable[..., Any]]

_NAME = re.compile(r"\w[\w.+@ -]{0,63}")  # it becomes a file's name, and part of a consumer group's
_SECRET = re.compile(r"(api_?|auth_?)?(key|token|secret|password)", re.IGNORECASE)


def read_engines(engines: Engines) -> dict[str, Connector]:
    """Check the settings, but open nothing and read no key."""
    where, tables = ("", engines) if isinstance(engines, Mapping) else (f"{engines}: ", _read_tables(Path(engines)))
    if not 0 < len(tables) <= MAX_ENGINES:
        raise SyscombError(f"{where}{len(tables)} engines are named; name from 1 to {MAX_ENGINES}")
    connectors = {}
    for name, table in tables.items():
        try:
            connectors[name] = _connector(name, {"kind": "python", "function": table} if callable(table) else table)
        except SyscombError as error:
            raise SyscombError(f"{where}engine {name!r}: {error}") from None
    return connectors


def open_engines(engines: Engines, only: Collection[str] = ()) -> dict[str, Connector]:
    connectors = read_engines(engines)
    for name in set(only) - connectors.keys():
        raise SyscombError(f"there is no engine {name!r}, only {', '.join(connectors)}")
    connectors = {name: connector for name, connector in connectors.items() if not only or name in only}
    for name, connector in connectors.items():
        try:
            connector.open(Path.cwd() if isinstance(engines, Mapping) else Path(engines).absolute().parent)
        except SyscombError as error:
            raise SyscombError(f"engine {name!r}: {error}") from None
    return connectors


def _read_tables(path: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads("\n".join(read_lines(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SyscombError(f"{path}: is not valid TOML ({error}); mend it") from None
    if document.keys() != {"engines"} or not isinstance(document["engines"], dict):
        raise SyscombError(f"{path}: must hold a table [engines.NAME] for each engine, and nothing else")
    return document["engines"]


def _connector(name: str, table: Any) -> Connector:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise SyscombError("name it with up to 64 letters, digits, dots and hyphens")
    if not isinstance(table, Mapping) or not isinstance(table.get("kind"), str):
        raise SyscombError(f"give it a kind: {', '.join(KINDS)}")
    settings = dict(table)
    kind = _kind(settings.pop("kind"))
    try:
        return kind(**settings)
    except ValidationError as error:
        # The value stays out of the message, since it may be a key.
        fault = error.errors(include_input=False)[0]
        setting = str(fault["loc"][0])
        if fault["type"] != "extra_forbidden":
            raise SyscombError(f"{setting}: {fault['msg'].removeprefix('Value error, ')}") from None
        if _SECRET.fullmatch(setting):
            raise SyscombError(f"{setting}: put the key in a variable, and name that variable as key_env") from None
        raise SyscombError(f"there is no setting {setting!r}; use {', '.join(kind.model_fields)}") from None


def _kind(name: str) -> type[Connector]:
    if name not in KINDS:
        raise SyscombError(f"there is no kind {name!r}; choose from {', '.join(KINDS)}")
    return KINDS[name]
