"""Training recipes into one directory, where they share their parts."""

import fcntl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines, write_atomically
from syscomb.models.case.training import train_case_model
from syscomb.smt.align.aligner import pair_words
from syscomb.smt.engine import TrainedEngine
from syscomb.smt.inputs import Inputs
from syscomb.smt.parts import INPUTS_FILE, Shelf, SourceParts, View
from syscomb.smt.recipes import RECIPES, EngineRecipe
from syscomb.smt.source.names import romanise
from syscomb.smt.source.parse_cache import Report
from syscomb.smt.store import read_json, write_json
from syscomb.smt.target.ngram_table import read_header
from syscomb.smt.translator import CASE_FILE, ENGINE_FILE
from syscomb.smt.tuning import tune

LEXICON_FILE = "lexicon.tsv"
_USEFUL = 0.01  # a pair of the lexicon is at least this likely in one direction, and a tenth of it in the other


def train(
    recipes: Mapping[str, EngineRecipe], inputs: Inputs, directory: Path, report: Report
) -> Iterator[tuple[str, list[float]]]:
    """Yield each recipe's name when it is ready, with its BLEU in each round of tuning. What is there is kept."""
    _check(recipes, inputs)
    with open_shelf(directory, inputs, report) as shelf:
        for name, recipe in recipes.items():
            path = directory / name / ENGINE_FILE
            engine = TrainedEngine(recipe, shelf)
            _write_lexicon(directory / LEXICON_FILE, shelf, recipe)
            _train_case_model(shelf)
            if not path.exists():
                sentences = inputs.dev.sentences(recipe.parses, shelf.folder / "parses", report)
                scores = tune(engine, sentences, inputs.dev_refs, partial(report, f"Tuning {name}"))
                path.parent.mkdir(exist_ok=True)
                weights = {"weights": engine.weights, "rescoring_weights": engine.rescoring_weights}
                write_json(path, {"recipe": asdict(recipe), "parser": inputs.parser, **weights, "tuning_bleu": scores})
            yield name, read_json(path)["tuning_bleu"]


def choose_recipes(names: list[str]) -> dict[str, EngineRecipe]:
    for name in names:
        if name not in RECIPES and name != "all":
            raise SyscombError(f"there is no recipe {name}; choose from {', '.join(RECIPES)}, or all")
    return dict(RECIPES) if "all" in names else {name: RECIPES[name] for name in names}


def _check(recipes: Mapping[str, EngineRecipe], inputs: Inputs) -> None:
    """Find what would otherwise fail only after minutes of work."""
    needed_by = next((name for name, recipe in recipes.items() if recipe.needs_parses), None)
    for source in *inputs.sources, inputs.dev:
        source.check_parser(needed_by)
    if inputs.lm:
        read_header(inputs.lm, read_lines(inputs.lm))
    romanise("一")


@contextmanager
def open_shelf(directory: Path, inputs: Inputs, report: Report) -> Iterator[Shelf]:
    """Take the directory for this process alone, and make sure that its parts come from these inputs."""
    shelf = Shelf(directory, inputs, report)
    shelf.folder.mkdir(parents=True, exist_ok=True)
    with (shelf.folder / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SyscombError(f"{directory}: another training is running there; wait for it to end") from None
        path = shelf.folder / INPUTS_FILE
        if not path.exists():
            write_json(path, {"digest": inputs.digest, "has_lm": inputs.lm is not None})
        if read_json(path)["digest"] != inputs.digest:
            raise SyscombError(
                f"{directory}: was trained on other files or with another parser; choose a new directory"
            )
        yield shelf


def _train_case_model(shelf: Shelf) -> None:
    """Only if the target text has capitals to learn from."""
    path, corpora = shelf.folder / CASE_FILE, zip(shelf.inputs.targets, shelf.inputs.sources, strict=True)
    pairs = [pair for lines, source in corpora for pair in zip(lines, source.texts, strict=True)]
    if not path.exists() and any(line != line.lower() and not line.isupper() for line, _ in pairs):
        train_case_model(pairs, path, title_headlines=False, report=shelf.report)


def _write_lexicon(path: Path, shelf: Shelf, recipe: EngineRecipe) -> None:
    """The word probabilities of the first recipe, for the combiner's semantic term."""
    if path.exists():
        return
    parts = SourceParts(shelf, View(recipe.min_count, recipe.reordering_rules))
    probabilities = parts.alignment.probabilities
    useful = np.flatnonzero((probabilities.max(axis=0) >= _USEFUL) & (probabilities.min(axis=0) >= _USEFUL / 10))
    sources, targets = pair_words(parts.alignment.pairs[useful])
    source_words, target_words = parts.bitext.source_words, shelf.target.words
    with write_atomically(path) as stream:
        stream.write(b"#syscomb-lexicon\t1\n")
        for source, target, forward, backward in zip(sources, targets, *probabilities[:, useful], strict=True):
            stream.write(f"{source_words[source]}\t{target_words[target]}\t{forward:.4g}\t{backward:.4g}\n".encode())
