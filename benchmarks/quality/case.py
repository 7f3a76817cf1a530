"""Case restoration: held-out words, a combination of lower-cased engines, and cased engines with and without a model.

syscomb case train DATA/english/news.txt.gz -o news.case
python -m benchmarks.quality.case DATA news.case [SUITE...]
"""

import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sacrebleu.metrics import BLEU

from benchmarks.suites import load_half, suite_folders
from syscomb.core.files import read_lines
from syscomb.core.profile import Profile, load_profile
from syscomb.models.case.model import load_case_model, restore_texts
from syscomb.models.loading import describe_file
from syscomb.models.scorers.opening import open_scorer


def words(lines):
    return [word for word in re.findall(r"\w+|\S", "\n".join(lines)) if any(map(str.isalpha, word))]


def held_out(data: Path, path: Path) -> None:
    model = load_case_model(path)
    lines = list(read_lines(data / "english/heldout.txt"))
    lowered = [line.lower() for line in lines]
    restore_texts(model, lowered[:1], [None], None)  # loads the kernels
    with closing(open_scorer({model.lm_fingerprint: model.lm_path})) as opened:
        for label, scorer in ("with its LM", opened), ("without", None):
            start = time.process_time()
            restored = restore_texts(model, lowered, [None] * len(lines), scorer)
            speed = len(lines) / (time.process_time() - start)
            right = list(map(str.__eq__, words(lines), words(restored)))
            print(f"held-out words, {label}: {sum(right) / len(right):.2%}, {speed:,.0f} lines per CPU second")


def tuned(half: Path, model: Path) -> Profile:
    references = [f"--ref={path}" for path in sorted(half.glob("ref.*.txt"))]
    inputs = [*sorted(half.glob("engines/*.txt")), *references, "--source", half / "source.txt"]
    with TemporaryDirectory() as folder:
        profile = Path(folder, "profile.json")
        subprocess.run(
            [sys.executable, "-m", "syscomb", "tune", *inputs, "--case-model", model, "-o", profile], check=True
        )
        return load_profile(profile)


def in_combination(label: str, suite: Path, with_model: Profile) -> None:
    test = load_half(suite / "test")
    scores = [test.bleu(test.combined(profile)) for profile in (with_model.but(case_model=None), with_model)]
    lowered = replace(test, outputs={name: [text.lower() for text in texts] for name, texts in test.outputs.items()})
    restored = lowered.combined(with_model)
    uncased = BLEU(lowercase=True, force=True).corpus_score(restored, test.references).score
    cased = test.bleu(restored)
    print(
        f"{suite.name}, {label}: cased inputs {scores[0]:.2f} by votes, {scores[1]:.2f} with the model; "
        f"lower-cased inputs {uncased:.2f} uncased, {cased:.2f} cased, a loss of {uncased - cased:.2f}"
    )


def main(data: Path, model: Path, suites: Sequence[str]) -> None:
    held_out(data, model)
    for suite in suite_folders(data / "suites", suites):
        in_combination("equal weights", suite, Profile(case_model=describe_file(model)))
        in_combination("tuned", suite, tuned(suite / "tune", model))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["wmt21-zh-en"])
