"""Runs files through the formats, with a function for an engine."""

import json
import pkgutil
import re
from importlib import import_module

from typer.testing import CliRunner

from syscomb import Fault, Options, Result
from syscomb.cli import commands
from syscomb.cli.app import app
from syscomb.formats.contract import Languages
from syscomb.formats.known import format_of, open_catalogue
from syscomb.project.pending_units import PendingUnits

FAULT = Fault("number", (0, 0), "7 is lacking")


def save(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def opened(path, source=None, target=None):
    return open_catalogue(path, format_of(path), Languages(source, target))


def shout(text):
    """Translates into capitals, and leaves codes alone."""
    return re.sub(
        r"<xliff:g.*?</xliff:g>|<ph\b.*?</ph>|<[^<>]*>|\{[^{}]*\}+|%[\d$]*(?:\(\w+\))?\w|&\w+;|(\w+)",
        lambda match: match[0].upper() if match[1] else match[0],
        text,
    )


def russian(text):
    """Inflects "N files" as Russian does."""

    def inflect(match):
        number = match[1]
        last = 0 if number[-2:-1] == "1" else int(number[-1])
        return f"{number} " + ("файла" if "." in number or 2 <= last <= 4 else "файл" if last == 1 else "файлов")

    return re.sub(r"(\d[\d.]*) files?", inflect, text)


def translated(path, language="de", engine=shout, marked=lambda source: False, source_lang=None):
    """The file's bytes, as one engine translates it."""
    pending = PendingUnits(opened(path, source_lang, language), Options(target_lang=language))
    results = []
    for segment in pending.job.segments:
        text = segment.phrasing.restore(engine(segment.phrasing.text))
        findings = {"status": "degraded", "degraded": ["number"], "faults": [FAULT]} if marked(segment.source) else {}
        results.append(Result(text=text, id=segment.id, **findings))
    return pending.job.fill(pending.marked(results))


def run(*arguments, status=0):
    """A command in this process, which saves loading the kernels anew. Its errors are raised."""
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done


def results_of(*arguments):
    lines = run("combine", *arguments, "--format", "jsonl").stdout.splitlines()
    return {result["id"]: result for result in map(json.loads, lines)}
