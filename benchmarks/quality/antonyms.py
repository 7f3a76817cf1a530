"""How often an antonym in one engine of three is returned, with a sentence encoder in the profile.

The engines take turns at the three texts, so a profile can learn nothing from their names.
"""

import json
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from benchmarks.quality.critical_errors import ENGINES
from benchmarks.quality.kept_vectors import add_encoder_arguments, kept_encoder
from benchmarks.suites import print_row
from syscomb import Segment
from syscomb.core.files import read_lines
from syscomb.core.profile import Profile
from syscomb.tuning.by_scorer import tune_by_scorers
from syscomb.tuning.on_scores import tune_on_scores
from syscomb.tuning.ratings import Ratings
from syscomb.tuning.tuner import decode_texts, with_engines

NAMES = "a", "b", "c"


def in_turns(records: list[dict[str, str]], first: int = 0) -> list[Segment]:
    return [
        Segment({name: record[ENGINES[(turn + place) % 3]] for place, name in enumerate(NAMES)}, record["source"])
        for turn, record in enumerate(records, first)
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="critical-errors.jsonl")
    parser.add_argument("--half", choices=["test", "tune"], default="test")
    parser.add_argument("--kind", default="antonym", help="of damage to measure; tuning is on antonyms")
    parser.add_argument("--most", type=int, help="records to tune on, and to measure on")
    add_encoder_arguments(parser)
    given = parser.parse_args()
    records = [each for each in map(json.loads, read_lines(given.records)) if each["damaged"] != each["machine"]]
    tune = [each for each in records if (each["half"], each["kind"]) == ("tune", "antonym")][: given.most]
    test = [each for each in records if (each["half"], each["kind"]) == (given.half, given.kind)][: given.most]
    segments, (scorer, plates) = in_turns(tune), kept_encoder(given.encoder, given.vectors)
    sound = [
        [text != each["damaged"] for text in own.outputs.values()] for each, own in zip(tune, segments, strict=True)
    ]
    ratings = Ratings(segments, NAMES, np.array(sound, float))
    profiles = {
        "No profile": Profile(),
        "Tuned by the encoder alone": tune_by_scorers(with_engines(Profile(), segments), segments, scorer, plates),
        "Tuned on scores, with the encoder": tune_on_scores(Profile(), ratings, None, scorer, plates).profile,
    }
    print_row("Profile", f"Returned, of {len(test)} (95% interval)", header=True)
    for name, profile in profiles.items():
        turns = [[text for text, _, _ in decode_texts(profile, in_turns(test, first), scorer)] for first in range(3)]
        returned = sum(each["damaged"] in texts for each, *texts in zip(test, *turns, strict=True))  # in any turn
        low, high = binomtest(returned, len(test)).proportion_ci(method="wilson")
        print_row(name, f"{returned / len(test):.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
