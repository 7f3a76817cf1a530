"""Made-up engines for the combiner's tests."""

import random
import subprocess
import sys
from pathlib import Path

from syscomb import Segment

EXAMPLE = Path(__file__).parents[2] / "examples" / "harbour"
EXAMPLE_ENGINES = sorted(EXAMPLE.glob("engines/*.txt"))

_SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "vas", "po", "shi", "de", "bor"]
WORDS = [first + second + third for first in _SYLLABLES for second in _SYLLABLES for third in _SYLLABLES[:3]]


def run_syscomb(*arguments, stdin=None):
    command = [sys.executable, "-m", "syscomb", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)


def garble(words, rate, chance):
    """Replace, drop or add words, each with a probability that grows with the rate."""
    garbled = []
    for word in words:
        roll = chance.random() / rate if rate else 2
        garbled += (
            [chance.choice(WORDS)]
            if roll < 0.7
            else []
            if roll < 0.85
            else [word, chance.choice(WORDS)]
            if roll < 1
            else [word]
        )
    return garbled or words


def noisy_corpus(rates, count=160, seed=0):
    """Segments whose engines garble a reference at their own rates, and the references."""
    chance = random.Random(seed)
    segments, references = [], []
    for number in range(count):
        words = chance.sample(WORDS, chance.randint(8, 20))
        outputs = {name: " ".join(garble(words, rate, chance)) + "." for name, rate in rates.items()}
        segments.append(Segment(outputs, " ".join(word[::-1] for word in words), str(number)))
        references.append(" ".join(words) + ".")
    return segments, references


def write_corpus(folder, segments, references):
    """Return the engines' files. The folder also gets source.src and reference.ref."""
    columns = {f"{name}.txt": [segment.outputs[name] for segment in segments] for name in segments[0].outputs}
    columns |= {"source.src": [segment.source for segment in segments], "reference.ref": references}
    for name, lines in columns.items():
        (folder / name).write_text("".join(line + "\n" for line in lines))
    return sorted(folder.glob("*.txt"))
