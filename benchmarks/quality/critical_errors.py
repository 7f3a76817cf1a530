"""How often one damaged engine of three gets its damage into the result.

Each record has a source, a sound `machine` translation, a `human` one, and the machine's with one critical error.
"""

import json
from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import permutations
from pathlib import Path

from benchmarks.suites import Half, fastchrf_mbr, print_row, unisson_vote
from syscomb import Combiner, Options, Segment
from syscomb.core.files import read_lines
from syscomb.text.tokens import lm_sentences

ENGINES = ("damaged", "machine", "human")
PEERS = {"fastchrf": fastchrf_mbr, "unisson": unisson_vote}
TAGS = {"german": "de", "chinese_simple": "zh", "spanish": "es", "japanese": "ja", "hindi": "hi", "czech": "cs"}
TAGS |= {"french": "fr", "polish": "pl", "russian": "ru", "italian": "it"}


def holds_damage(result: str, record: dict[str, str]) -> bool:
    """Whether the result has a pair of neighbouring words that only the damaged text has."""
    texts = lm_sentences([result, *(record[name] for name in ENGINES)])
    said, damaged, machine, human = (set(zip(["", *text.split()], [*text.split(), ""], strict=True)) for text in texts)
    return bool(said & damaged - machine - human)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="critical-errors.jsonl")
    parser.add_argument("--half", choices=["test", "tune"], default="test")
    parser.add_argument("--preset", default="best")
    parser.add_argument("--mode")
    parser.add_argument("--peer", choices=PEERS, help="measure this one, and not syscomb")
    parser.add_argument("--tags", action="store_true", help="give the languages")
    parser.add_argument("--orders", type=int, default=6, help="of the engines; the worst counts")
    parser.add_argument("--show", metavar="KIND", help="print this kind's failures")
    given = parser.parse_args()
    records = [record for record in map(json.loads, read_lines(given.records)) if record["half"] == given.half]
    records = [record for record in records if record["damaged"] != record["machine"]]
    segments = []
    for record in records:
        tags = {"source_lang": TAGS[record["language"]], "target_lang": "en"} if given.tags else {}
        options = Options(preset=given.preset, mode=given.mode, **tags)
        for order in list(permutations(ENGINES))[: given.orders]:
            outputs = {str(place): record[name] for place, name in enumerate(order)}
            segments.append(Segment(outputs, record["source"], None, options))
    if given.peer:
        columns = {place: [segment.outputs[place] for segment in segments] for place in segments[0].outputs}
        results = iter(PEERS[given.peer](Half(columns, [], [columns["0"]])))
    else:
        results = (result.text for result in Combiner().combine_all(segments))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        texts = {next(results) for _ in range(given.orders)}
        returned = record["damaged"] in texts
        mixes = texts - {record[name] for name in ENGINES}
        mixed = not returned and any(holds_damage(text, record) for text in mixes)
        counts[record["kind"]].update(records=1, returned=returned, mixed=mixed)
        if returned and record["kind"] == given.show:
            print(*(f"{name}: {record[name]}" for name in ENGINES), "", sep="\n")
    print_row("Damage", "Records", "Returned", "Held by a mix", header=True)
    shares = {
        kind: [count[name] / count["records"] for name in ("returned", "mixed")] for kind, count in counts.items()
    }
    for kind in sorted(shares):
        print_row(kind, counts[kind]["records"], *(f"{share:.1%}" for share in shares[kind]))
    means = (sum(column) / len(shares) for column in zip(*shares.values(), strict=True))
    print_row("Mean of the kinds", len(records), *(f"{mean:.1%}" for mean in means))


if __name__ == "__main__":
    main()
