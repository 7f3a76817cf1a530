"""Writes reference.md from the code: python docs/generate_reference.py"""

import inspect
import json
import pkgutil
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer

from syscomb.cli import commands
from syscomb.cli.app import app
from syscomb.connectors.kinds import KINDS
from syscomb.core.options import OPTION_SPECS
from syscomb.formats.results import MARK_REASONS
from syscomb.judge.service import JudgeService
from syscomb.remote.contract import Connector
from syscomb.remote.web import WebConnector

PAGE = Path(__file__).with_name("reference.md")

_OPENING = """# Reference

`python docs/generate_reference.py` writes this page from the code. Defaults are in brackets. A flag with … may be
repeated. One with † is also a variable: `--lm-pool` is `SYSCOMB_LM_POOL`."""

# Flags that go to the very same commands form a group, which is named here by one of them.
_GROUPS = {"--mode": "request", "--review": "output", "--horizon": "worker", "--bootstrap": "Kafka"}
_REPEATS = re.compile(r"; repeats| (Repeats|May repeat|Repeat (the flag )?for several)\.")  # the page shows … instead


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _commands(group: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    for name in sorted(group.list_commands(None)):
        command = group.get_command(None, name)
        if hasattr(command, "list_commands"):
            yield from [(path + name, command)] * command.invoke_without_command
            yield from _commands(command, f"{path}{name} ")
        else:
            yield path + name, command


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _line(command: Any, parameter: Any) -> str:
    names = [*parameter.opts, *parameter.secondary_opts]
    if parameter.param_type_name == "argument":
        names = [parameter.metavar or parameter.name.upper()]
    choices = "|".join(_choices(inspect.signature(command.callback).parameters[parameter.name].annotation))
    head = f"`{'/'.join(names)} {choices}`" if choices else f"`{'/'.join(names)}`"
    head += "…" * parameter.multiple
    if variable := parameter.envvar:
        is_regular = variable == "SYSCOMB_" + names[0].removeprefix("--").replace("-", "_").upper()
        head += "†" if is_regular else f" (`{variable}`)"
    if (default := parameter.default) != "" and not isinstance(default, bool | None):
        head += f" [{default:g}]" if isinstance(default, float) else f" [{default}]"
    summary = _REPEATS.sub("", parameter.help or "")
    return f"- {head} {summary}".rstrip()


def _command_sections() -> Iterator[str]:
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    tree = dict(_commands(typer.main.get_command(app)))
    users, flags = defaultdict[str, list[str]](list), {}  # by a flag's line
    for name, command in tree.items():
        for parameter in command.params:
            if not parameter.hidden:
                users[line := _line(command, parameter)].append(name)
                flags[line] = line.split("`")[1].split()[0].split("/")[0]
    shared = [line for line in users if len(users[line]) > 1]
    named = {tuple(users[line]): _GROUPS[flags[line]] for line in shared if flags[line] in _GROUPS}
    groups = {line: named.get(tuple(users[line]), "") for line in shared}

    yield "## Commands"
    for name, command in tree.items():
        lines = [line for line in users if name in users[line]]
        single = [f"`{flags[line]}`" for line in lines if groups.get(line) == ""]
        whole = dict.fromkeys(f"{groups[line]} flags" for line in lines if groups.get(line))
        also = f" Takes {', '.join([*single, *whole])}." if single or whole else ""
        yield f"### {name}\n\n{command.help.splitlines()[0]}{also}"
        yield "\n".join(line for line in lines if line not in groups)
    yield "## Shared flags"
    for group in ("", *dict.fromkeys(named.values())):
        yield f"### {group.capitalize()} flags" if group else ""
        lines = [line for line in shared if groups[line] == group]
        yield "\n".join(lines if group else sorted(lines))


def _settings(kind: type[Connector], inherited: Iterable[str] = ()) -> list[str]:
    settings = []
    for name, field in kind.model_fields.items():
        default = "required" if field.is_required() else field.get_default(call_default_factory=True)
        shown = f"{default:g}" if isinstance(default, float) else json.dumps(default, default=str).strip('"')
        is_shown = default not in (None, [], {}) and len(shown) < 60
        settings.append(f"`{name}` [{shown}]" if is_shown else f"`{name}`")
    return [setting for setting in settings if setting not in inherited]


def _other_sections() -> Iterator[str]:
    common = _settings(Connector)
    web = _settings(WebConnector, common)
    yield "## Engine settings"
    yield "[Engines](engines.md#settings) explains these. Each line adds to the first, or changes its defaults."
    lines = [f"- Every kind: {', '.join(common)}", f"- Every HTTP kind: {', '.join(web)}"]
    for name, kind in KINDS.items():
        inherited = _settings(WebConnector) if issubclass(kind, WebConnector) else common
        lines.append(f"- `{name}`: {', '.join(_settings(kind, inherited))}")
    lines.append(
        f"- `[judge]`, beside those of `openai`: {', '.join(_settings(JudgeService, _settings(KINDS['openai'])))}"
    )
    yield "\n".join(lines)
    yield "## Options"
    flagged = _listed(name for name, spec in OPTION_SPECS.items() if spec.flag)
    yield f"In Python, JSON Lines, HTTP and messages, {flagged} mean what their flags do. These have no such flag:"
    yield "\n".join(f"- `{name}`: {spec.summary}" for name, spec in OPTION_SPECS.items() if not spec.flag)
    yield "## Marks"
    yield "Besides [the checks' names](checks.md#marks):"
    yield "\n".join(f"- `{name}`: {reason}." for name, reason in MARK_REASONS.items())


def reference() -> str:
    return "\n\n".join(filter(None, [_OPENING, *_command_sections(), *_other_sections()])) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
