"""Reads syscomb.toml: an engines file that also names a project's languages and files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_toml
from syscomb.core.language_tags import normal_tag
from syscomb.core.options import Options
from syscomb.project.lock import digest
from syscomb.project.paths import Target, expand

CONFIG_NAME = "syscomb.toml"

_Texts = Annotated[list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class LanguageSettings(_Table):
    style: _Texts = []
    instructions: str = ""
    spelling: str | None = None  # of {lang} in paths


class FileSettings(_Table):
    source: str = Field(min_length=1)  # a path or a glob
    target: str = Field(min_length=1)
    format: str | None = None
    exclude: _Texts = []
    spellings: dict[str, str] = {}  # by language; they outrank the language's own


class Settings(_Table):
    version: Literal[1] = 1
    source_lang: str
    target_langs: _Texts
    instructions: str = ""
    glossary: str | None = None
    memory: _Texts = []  # TMX files
    profile: str | None = None
    languages: dict[str, LanguageSettings] = {}
    files: list[FileSettings] = Field(min_length=1)
    engines: Any = None
    judge: Any = None


@dataclass(frozen=True)
class Config:
    path: Path
    settings: Settings

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def engines_digest(self) -> str:
        return digest(json.dumps([self.settings.engines, self.settings.judge], sort_keys=True, default=str))

    def file(self, name: str | None) -> Path | None:
        return self.folder / name if name else None

    def options(self, language: str) -> Options:
        own = self.settings.languages.get(language) or LanguageSettings()
        instructions = "\n".join(filter(None, [self.settings.instructions.strip(), own.instructions.strip()]))
        return Options(
            source_lang=self.settings.source_lang,
            target_lang=language,
            style=tuple(own.style),
            instructions=instructions or None,
        )

    def targets(self, languages: list[str] | None = None) -> list[Target]:
        """By language, and then in the order of the files."""
        known = self.settings.target_langs
        if not known:
            raise SyscombError(f'{self.path}: names no language; add some, as in target_langs = ["de", "ja"]')
        wanted = [normal_tag("--lang", each) for each in languages or known]
        for language in set(wanted) - set(known):
            raise SyscombError(f"{self.path}: does not list {language}; add it to target_langs ({', '.join(known)})")
        spellings = {tag: own.spelling for tag, own in self.settings.languages.items() if own.spelling}
        try:
            found = expand(self.folder, self.settings.files, known, spellings)
        except SyscombError as error:
            raise SyscombError(f"{self.path}: {error}") from None
        return [target for language in known if language in wanted for target in found if target.language == language]


def find_config(start: Path) -> Path | None:
    """The file itself, or the nearest one from this folder up."""
    if start.is_file() and start.suffix == ".toml":
        return start.absolute()
    folders = [start.absolute(), *start.absolute().parents]
    return next((folder / CONFIG_NAME for folder in folders if (folder / CONFIG_NAME).is_file()), None)


def read_config(start: Path) -> Config:
    if not start.exists() or not (path := find_config(start)):
        raise SyscombError(f"there is no {CONFIG_NAME} at {start.absolute()}; run `syscomb init` in your project")
    try:
        settings = Settings(**read_toml(path))
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        causes = {"extra_forbidden": "there is no such setting", "missing": "it is missing; add it"}
        cause = "only version 1 is known; upgrade syscomb" if fault["loc"] == ("version",) else fault["msg"]
        raise SyscombError(f"{path}: {'.'.join(map(str, fault['loc']))}: {causes.get(fault['type'], cause)}") from None
    try:
        _normalise(settings)
        config = Config(path, settings)
        for language in settings.target_langs:
            config.options(language)
    except SyscombError as error:
        raise SyscombError(f"{path}: {error}") from None
    return config


def _normalise(settings: Settings) -> None:
    settings.source_lang = normal_tag("source_lang", settings.source_lang)
    settings.target_langs = list(
        dict.fromkeys(normal_tag("each of target_langs", tag) for tag in settings.target_langs)
    )
    settings.languages = {normal_tag("[languages.TAG]", tag): own for tag, own in settings.languages.items()}
    for entry in settings.files:
        entry.spellings = {normal_tag("each key of spellings", tag): own for tag, own in entry.spellings.items()}
    if settings.source_lang in settings.target_langs:
        raise SyscombError(f"{settings.source_lang} is both source_lang and in target_langs; take it out of the list")
    for language in settings.languages.keys() - set(settings.target_langs):
        raise SyscombError(f"[languages.{language}] is for none of target_langs; add it there, or correct it")
