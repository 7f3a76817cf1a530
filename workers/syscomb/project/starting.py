"""Writes a project's first syscomb.toml, from its files and from the names of the keys in the environment."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import write_atomically
from syscomb.core.language_tags import normal_tag
from syscomb.project.config import CONFIG_NAME
from syscomb.project.layouts import Layout, find_layouts

# By engine, the variables that its key is usually in, and its settings. LLMs stand in the order of choice for a judge.
_SERVICES: dict[str, tuple[tuple[str, ...], dict[str, str]]] = {
    "deepl": (("DEEPL_AUTH_KEY", "DEEPL_API_KEY"), {"kind": "deepl"}),
    "google": (("GOOGLE_TRANSLATE_API_KEY", "GOOGLE_TRANSLATE_KEY"), {"kind": "google"}),
    "azure": (("AZURE_TRANSLATOR_KEY",), {"kind": "azure"}),
    "openai": (("OPENAI_API_KEY",), {"kind": "openai", "model": "gpt-5"}),
    "anthropic": (
        ("ANTHROPIC_API_KEY",),
        {"kind": "openai", "url": "https://api.anthropic.com/v1", "model": "claude-sonnet-4-5"},
    ),
    "gemini": (
        ("GEMINI_API_KEY",),
        {
            "kind": "openai",
            "url": "https://generativelanguage.googleapis.com/v1beta/openai",
            "model": "gemini-2.5-flash",
        },
    ),
    "openrouter": (
        ("OPENROUTER_API_KEY",),
        {"kind": "openai", "url": "https://openrouter.ai/api/v1", "model": "openai/gpt-5"},
    ),
    "mistral": (
        ("MISTRAL_API_KEY",),
        {"kind": "openai", "url": "https://api.mistral.ai/v1", "model": "mistral-large-latest"},
    ),
    "deepseek": (
        ("DEEPSEEK_API_KEY",),
        {"kind": "openai", "url": "https://api.deepseek.com/v1", "model": "deepseek-chat"},
    ),
}
_NO_ENGINE = """# No engine's key was found in the environment. Name your engines like this:
# [engines.deepl]
# kind = "deepl"
# key_env = "DEEPL_AUTH_KEY"
"""


class Started(NamedTuple):
    path: Path
    layouts: list[Layout]
    languages: list[str]
    engines: list[str]
    has_judge: bool


def start_project(folder: Path, source_lang: str = "en", target_langs: Sequence[str] = ()) -> Started:
    if (path := folder / CONFIG_NAME).exists():
        raise SyscombError(f"{path}: exists already; edit it, or delete it to start again")
    source_lang = normal_tag("--source-lang", source_lang)
    if not (layouts := find_layouts(folder, source_lang)):
        raise SyscombError(
            f"found no file to translate from {source_lang}, such as locales/{source_lang}.json or a .pot; "
            f"give --source-lang, or write {CONFIG_NAME} by hand"
        )
    languages = [normal_tag("--lang", tag) for each in target_langs for tag in each.split(",")]
    languages = languages or sorted({tag for layout in layouts for tag in layout.spellings})
    engines = _engines(os.environ)
    judge = next((settings for settings in engines.values() if settings["kind"] == "openai"), None)
    tables = [_table("", {"version": 1, "source_lang": source_lang, "target_langs": languages})]
    tables[0] += '# instructions = "What the product is, and who reads it."\n'
    for layout in layouts:
        odd = {tag: spelt for tag, spelt in layout.odd_spellings().items() if tag in languages}
        tables.append(
            _table(
                "[[files]]\n", {"source": layout.source, "target": layout.target} | ({"spellings": odd} if odd else {})
            )
        )
    tables += [_table(f"[engines.{name}]\n", settings) for name, settings in engines.items()] or [_NO_ENGINE]
    tables += [_table("[judge]\n", judge)] if judge else []
    with write_atomically(path) as stream:
        stream.write("\n".join(tables).encode())
    return Started(path, layouts, languages, list(engines), bool(judge))


def _engines(environment: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Only a variable's name is written, never its value."""
    return {
        name: settings | {"key_env": variable}
        for name, (variables, settings) in _SERVICES.items()
        for variable in [each for each in variables if environment.get(each, "").strip()][:1]
    }


def _table(header: str, settings: Mapping[str, Any]) -> str:
    return header + "".join(f"{name} = {_as_toml(value)}\n" for name, value in settings.items())


def _as_toml(value: Any) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_as_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
