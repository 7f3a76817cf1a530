"""Time and memory of `syscomb sync` in ten languages, with nothing to do and after 1% of the sources changed."""

import json
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.suites import print_row
from support.core_data import noisy_corpus

LANGUAGES = ["de", "fr", "es", "it", "nl", "pt-BR", "sv", "da", "pl", "cs"]
_ENGINES = "".join(f'[engines.{name}]\nkind = "command"\ncommand = "tr a-z b-za"\n' for name in "abc")
_FILES = '[[files]]\nsource = "en.json"\ntarget = "{lang}.json"\n'


def cost(folder: Path, *arguments: str) -> tuple[float, float]:
    """Seconds, and peak MiB. A fresh interpreter starts it, or this one's memory would count as its peak."""
    script = (
        "import resource, subprocess, sys, time; start = time.monotonic(); "
        "subprocess.run([sys.executable, '-m', 'syscomb', *sys.argv[1:]], check=True, stderr=subprocess.DEVNULL); "
        "print(time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=folder).split()
    return float(seconds), float(megabytes)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5_000, 50_000])
    print_row("Units", "Run", "Seconds", "MiB", header=True)
    for size in parser.parse_args().sizes:
        texts = {f"s{number}": text for number, text in enumerate(noisy_corpus({}, size)[1])}
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            head = f'source_lang = "en"\ntarget_langs = {json.dumps(LANGUAGES)}\n'
            (folder / "syscomb.toml").write_text(head + _ENGINES + _FILES)
            (folder / "en.json").write_text(json.dumps(texts, indent=2))
            for language in LANGUAGES:  # people's, so that the first run is short
                (folder / f"{language}.json").write_text(json.dumps({key: text[::-1] for key, text in texts.items()}))
            print_row(size, "The first, which adopts them", *cost(folder, "sync", "--no-cache"))
            print_row(size, "Nothing to do", *cost(folder, "sync", "--no-cache"))
            texts |= {f"new{number}": f"{texts[f's{number}']} again" for number in range(size // 100)}
            (folder / "en.json").write_text(json.dumps(texts, indent=2))
            print_row(size, "1% new", *cost(folder, "sync", "--no-cache"))


if __name__ == "__main__":
    main()
