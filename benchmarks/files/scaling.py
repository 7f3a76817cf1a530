"""CPU time and memory of `syscomb translate` for each format, at 2,000 units and at 20,000."""

import csv
import json
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import docx
import openpyxl

from benchmarks.suites import print_row
from support.core_data import noisy_corpus

_FEW = 10  # units, to measure what starting costs
_XLIFF = '<xliff version="1.2"><file original="a"><body>\n{}</body></file></xliff>'
_STRINGSDICT = "<key>s{number}</key><dict><key>NSStringLocalizedFormatKey</key><string>{text}</string></dict>\n"
_QT = '<message><source>{number} {text}</source><translation type="unfinished"/></message>\n'
_AROUND_AND_UNIT = {
    "po": ("{}", 'msgid "{text}"\nmsgstr ""\n\n'),
    "xlf": (_XLIFF, '<trans-unit id="{number}"><source>{text}</source></trans-unit>\n'),
    "xml": ("<resources>\n{}</resources>", '<string name="s{number}">{text}</string>\n'),
    "yml": ("en:\n{}", '  s{number}: "{text}"\n'),
    "properties": ("{}", "s{number} = {text}\n"),
    "strings": ("{}", '"s{number}" = "{text}";\n'),
    "stringsdict": ("<plist><dict>\n{}</dict></plist>", _STRINGSDICT),
    "resx": ("<root>\n{}</root>", '<data name="s{number}"><value>{text}</value></data>\n'),
    "ts": ("<TS><context><name>a</name>\n{}</context></TS>", _QT),
    "ftl": ("{}", "s{number} = {text}\n"),
    "md": ("{}", "- {text}\n\n  *{text}*\n\n"),
    "mdx": ("{}", "{text} <Icon />\n\n"),
    "html": ("<!doctype html>\n{}", "<p><b>{number}</b> {text}</p>\n"),
    "srt": ("{}", "{number}\n{time},000 --> {time},900\n{text}\n\n"),
    "vtt": ("WEBVTT\n\n{}", "{time}.000 --> {time}.900\n{text}\n\n"),
}
SUFFIXES = [*_AROUND_AND_UNIT, "json", "xcstrings", "docx", "csv", "xlsx"]


def write(path: Path, rows: Sequence[tuple[int, str]]) -> None:
    table = [("id", "source"), *rows]
    if path.suffix == ".json":
        path.write_text(json.dumps({f"s{number}": text for number, text in rows}, indent=2))
    elif path.suffix == ".xcstrings":
        path.write_text(json.dumps({"sourceLanguage": "en", "strings": {text: {} for _, text in rows}}, indent=2))
    elif path.suffix == ".docx":
        document = docx.Document()
        last = document.add_paragraph()
        for _, text in rows:
            last.insert_paragraph_before(text)
        document.save(path)
    elif path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(table)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
    else:
        around, unit = _AROUND_AND_UNIT[path.suffix[1:]]
        units = (
            unit.format(number=n, text=text, time=f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}") for n, text in rows
        )
        path.write_text(around.format("".join(units)))


def cost(arguments: Sequence[object]) -> tuple[float, float]:
    """CPU seconds, and peak MiB. A fresh interpreter starts it, or this one's memory would count as its peak."""
    command = [sys.executable, "-m", "syscomb", "translate", *map(str, arguments), "--jobs", "1", "--no-cache"]
    script = (
        f"import resource, subprocess; subprocess.run({command!r}, check=True, capture_output=True); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    seconds, kibibytes = map(float, subprocess.check_output([sys.executable, "-c", script]).split())
    return seconds, kibibytes / 1024


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs=2, type=int, default=[2000, 20_000])
    parser.add_argument("--only", nargs="+", default=SUFFIXES, choices=SUFFIXES)
    parser.add_argument("--apart", action="store_true", help="without documents, which take most of the time")
    given = parser.parse_args()
    small, large = given.sizes
    _, texts = noisy_corpus({}, large)
    measures = [f"{what} at {size:,}" for what in ("s", "MiB") for size in given.sizes]
    print_row("Format", *measures, "Time a unit, large / small", "Memory a unit, large / small", header=True)
    with tempfile.TemporaryDirectory() as folder:
        engines = Path(folder, "engines.toml")
        engines.write_text('[engines.same]\nkind = "command"\ncommand = "cat"')
        flags = "--engines", engines, "--target-lang", "de", *["--document", ""] * given.apart
        for suffix in given.only:
            path, costs = Path(folder, f"en.{suffix}"), []
            for size in _FEW, small, large:
                write(path, list(enumerate(texts[:size], 1)))
                costs.append(cost([path, *flags, "-o", Path(folder, f"de-{size}.{suffix}")]))
            seconds, memory = ([each - start for each in rest] for start, *rest in zip(*costs, strict=True))
            print_row(suffix, *seconds, *memory, *(b / large / (a / small) for a, b in (seconds, memory)))


if __name__ == "__main__":
    main()
