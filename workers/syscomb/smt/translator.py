"""A trained engine, as its users see it: text in, cased text out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.records import Hypothesis
from syscomb.models.case.model import load_case_model, restore_texts
from syscomb.smt.engine import TrainedEngine
from syscomb.smt.parts import Shelf
from syscomb.smt.recipes import EngineRecipe
from syscomb.smt.source.parser import analyse
from syscomb.smt.source.parses import Sentence
from syscomb.smt.store import damaged, read_json

ENGINE_FILE = "engine.json"
CASE_FILE = "target.case"
_BATCH = 32


class TrainedTranslator:
    def __init__(self, name: str, engine: TrainedEngine, parser: str, case_path: Path) -> None:
        self.name, self.engine, self._parser = name, engine, parser
        self._case_model = load_case_model(case_path) if case_path.exists() else None

    def analyse(self, sources: Iterable[str]) -> Iterator[Sentence]:
        lines = iter(sources)
        while batch := list(islice(lines, _BATCH)):
            yield from analyse(batch, self._parser, self.engine.recipe.parses)

    def translate(self, sources: Sequence[str], nbest: int = 1) -> list[list[Hypothesis]]:
        """Each source on its own, so that one request never colours another."""
        return [next(self.translate_document([sentence], nbest)) for sentence in self.analyse(sources)]

    def translate_document(
        self, sentences: Iterable[Sentence], nbest: int = 1, rescored: int | None = None
    ) -> Iterator[list[Hypothesis]]:
        """Up to `nbest` different translations of each sentence, best first."""
        sentences, decoded = tee(sentences)
        # Translations that differ only in spacing or capitals become one, so some more are asked for.
        for sentence, found in zip(sentences, self.engine.translate(decoded, 2 * nbest - 1, rescored), strict=True):
            distinct: dict[str, Hypothesis] = {}
            for text, score in zip(found.texts, found.scores.tolist(), strict=True):
                distinct.setdefault(text.lower(), Hypothesis(text, round(score, 4)))
            best = list(distinct.values())[:nbest]
            if self._case_model:
                sources = [" ".join(sentence.words)] * len(best)
                texts = restore_texts(self._case_model, [text for text, _ in best], sources, None)
                best = [Hypothesis(text, score) for text, (_, score) in zip(texts, best, strict=True)]
            yield best


def load_translator(path: Path, warm: bool = True) -> TrainedTranslator:
    """Open DIR/RECIPE. If `warm`, the parser and the kernels are loaded now, so that no request waits for them."""
    if not (path / ENGINE_FILE).is_file():
        trained = ", ".join(sorted(str(file.parent) for file in path.glob(f"*/{ENGINE_FILE}")))
        remedy = f"name one of {trained}" if trained else "give DIR/RECIPE, as `syscomb engine train` writes it"
        raise SyscombError(f"{path}: is not a trained engine; {remedy}")
    stored, shelf = read_json(path / ENGINE_FILE), Shelf(path.resolve().parent)
    try:
        engine = TrainedEngine(EngineRecipe(**stored["recipe"]), shelf)
        engine.weights = {name: float(stored["weights"][name]) for name in engine.weights}
        engine.rescoring_weights, parser = stored["rescoring_weights"], stored["parser"]
    except (KeyError, TypeError, ValueError):
        raise damaged(path / ENGINE_FILE) from None
    translator = TrainedTranslator(path.resolve().name, engine, parser, shelf.folder / CASE_FILE)
    if warm:
        translator.translate(["王明 说 1 。"])
    return translator
