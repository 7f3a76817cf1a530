"""Sets syscomb beside the combiners that were published for a suite, with and without a language model and free mixing.

Each profile is fitted once to the tune half, with none of `tune`'s validation.
"""

from argparse import ArgumentParser
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.suites import parse_suites, print_row, with_interval
from syscomb.core.files import read_lines
from syscomb.core.profile import LanguageModel, Profile
from syscomb.models.loading import describe_file, open_models
from syscomb.tuning.fitting import Fitter, Recipe
from syscomb.tuning.tuner import decode_texts, with_engines


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--lm", type=Path, required=True, help="an English model")
    suites, given = parse_suites(parser)
    model = dict(describe_file(given.lm))
    scorer = open_models(Profile(language_models=[LanguageModel(**model)]))
    print_row("Suite", "Mixing", "BLEU", "With the LM", "The LM's gain", "Against the record", header=True)
    for suite, half in ((suite, suite.test) for suite in suites if (suite.folder / "test/published").is_dir()):
        published = {path.stem: list(read_lines(path)) for path in suite.folder.glob("test/published/*.txt")}
        record = max(published, key=lambda name: half.bleu(published[name]))
        print_row(suite.name, f"record: {record}", half.bleu(published[record]), "", "", "")
        segments = suite.tune.segments(source=False)
        fitter = Fitter(with_engines(Profile(), segments), segments, suite.tune.by_segment, Recipe(), scorer)
        everything = np.ones(len(segments), bool)
        start, texts = fitter.start(everything).but(mode="word"), {}
        for mixing, with_lm in product(["clauses", "free"], [False, True]):
            models = [LanguageModel(**model, in_search=mixing == "free")] * with_lm
            profile = fitter.tuned(start.but(mixing=mixing, language_models=models), everything)
            texts[with_lm] = [text for text, _, _ in decode_texts(profile, half.segments(source=False), scorer)]
            if with_lm:
                gains = (
                    with_interval(half.gain_draws(texts[True], each)) for each in (texts[False], published[record])
                )
                print_row("", mixing, half.bleu(texts[False]), half.bleu(texts[True]), *gains)


if __name__ == "__main__":
    main()
