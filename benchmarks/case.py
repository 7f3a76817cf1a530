"""Case restoration: held-out words, a combination of lower-cased engines, and cased engines with and without a model.

syscomb case train DATA/english/news.txt.gz -o news.case
python benchmarks/case.py DATA news.case
"""

import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sacrebleu.metrics import BLEU
from suites import cpu_seconds, load_half

from syscomb.finish.case_model import load_case_model, restore_texts
from syscomb.lm.scorer import open_scorer
from syscomb.models import describe_file
from syscomb.profile import Profile, load_profile
from syscomb.text.files import read_lines

ENGLISH_SUITES = "wmt10-fr-en", "wmt10-de-en", "wmt21-zh-en", "wmt22-zh-en", "wmt22-de-en", "wmt22-ja-en"


def words(lines):
    return [word for word in re.findall(r"\w+|\S", "\n".join(lines)) if any(map(str.isalpha, word))]


def held_out(data: Path, path: Path) -> None:
    model = load_case_model(path)
    lines = list(read_lines(data / "english/heldout.txt"))
    arguments = model, [line.lower() for line in lines], [None] * len(lines)
    with closing(open_scorer({model.lm_fingerprint: model.lm_path})) as opened:
        for label, scorer in ("with its LM", opened), ("without", None):
            right = list(map(str.__eq__, words(lines), words(restore_texts(*arguments, scorer))))
            speed = len(lines) / cpu_seconds(lambda scorer=scorer: restore_texts(*arguments, scorer))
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


def main(data: Path, model: Path) -> None:
    held_out(data, model)
    for name in ENGLISH_SUITES:
        in_combination("equal weights", data / "suites" / name, Profile(case_model=describe_file(model)))
    suite = data / "suites/wmt21-zh-en"
    in_combination("tuned", suite, tuned(suite / "tune", model))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
