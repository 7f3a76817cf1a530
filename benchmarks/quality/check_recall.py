"""How often the checks find a known error, with no other engine to compare with."""

import json
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.suites import print_row
from syscomb.checks import CERTAIN, LIKELY, check_text
from syscomb.core.files import read_lines

TAGS = {"chinese_simple": "zh", "czech": "cs", "french": "fr", "german": "de", "hindi": "hi", "italian": "it"}
TAGS |= {"japanese": "ja", "polish": "pl", "russian": "ru", "spanish": "es"}
NOT_LATIN = ("zh", "hi", "ja", "ru")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="critical-errors.jsonl")
    parser.add_argument("--half", choices=["test", "tune"], default="test")
    given = parser.parse_args()
    records = [record for record in map(json.loads, read_lines(given.records)) if record["half"] == given.half]

    def of_kind(kind: str, field: str = "damaged") -> list[tuple[str, str, str]]:
        return [(each["source"], each[field], TAGS[each["language"]]) for each in records if each["kind"] == kind]

    sound = of_kind("shuffled", "machine")  # this kind has each sentence once
    # The set drops no sentences, so neighbours are joined into one source, and only the first is translated.
    sets = {
        "Number changed": of_kind("numbers_replaced"),
        "Source word left in, other script": [each for each in of_kind("codemix") if each[2] in NOT_LATIN],
        "Source word left in, same script": [each for each in of_kind("codemix") if each[2] not in NOT_LATIN],
    }
    for size in (2, 3):
        groups = [
            sound[at : at + size] for at in range(len(sound) - size + 1) if sound[at][2] == sound[at + size - 1][2]
        ]
        sets[f"One of {size} sentences dropped"] = [
            (" ".join(each[0] for each in group), " ".join(each[1] for each in group[:-1]), group[0][2])
            for group in groups
        ]
    sets["Sound"] = sound
    print_row("Error", "Texts", "Found, with tags", "As certain", "Found, without", "As certain", header=True)
    for name, units in sets.items():
        cells = []
        for tagged in (True, False):
            found = [check_text(source, text, *((tag, "en") if tagged else ())) for source, text, tag in units]
            for least in (LIKELY, CERTAIN):
                cells.append(f"{sum(bool(each) and each[0].strength >= least for each in found) / len(units):.0%}")
        print_row(name, len(units), *cells)


if __name__ == "__main__":
    main()
