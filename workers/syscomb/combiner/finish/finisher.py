"""The finish stage: picks a length, keeps documents consistent, cleans up and restores case."""

from collections.abc import Sequence

from syscomb.combiner.finish.cleanup import drop_doubled
from syscomb.combiner.finish.length import choose_path
from syscomb.combiner.finish.risk import risk_of
from syscomb.core.errors import LmUnavailableError
from syscomb.core.profile import Profile
from syscomb.core.records import PACKED_TOKEN, PROTECTED_TOKEN, Candidate, Candidates, Result
from syscomb.core.verdicts import JUDGE, has_major
from syscomb.models.files import open_case_model
from syscomb.models.scorers.contract import Scorer
from syscomb.text.tokens import Token

_NO_PATH = Candidate("", 0.0, 0, 0.0, b"")
_SILENT = frozenset(("blank", "error", "no_answer"))  # reasons in `set_aside`


class Finisher:
    def __init__(self, profile: Profile, scorer: Scorer | None = None) -> None:
        self._case_model = open_case_model(profile.case_model) if profile.case_model else None
        self._scorer = scorer
        self._dropped = {name for name, engine in profile.engines.items() if not engine.agreement[0]}

    def finish(self, decoded: Sequence[Candidates], offset: float = 0.0, *, lm_optional: bool = False) -> list[Result]:
        """Documents are kept consistent within `decoded`."""
        if any(candidates.document_context for candidates in decoded):
            from syscomb.combiner.documents import settle_documents

            decoded = settle_documents(decoded, offset)
        results, paths = [], []
        for candidates in decoded:
            applied = offset if candidates.source_length else 0.0
            path = choose_path(candidates, applied) if candidates.paths else _NO_PATH
            path = path if candidates.faults else drop_doubled(path)  # which would shift their spans
            paths.append(path)
            marks = candidates.degraded
            if path.length and candidates.set_aside and self._lacks_most_engines(candidates):
                marks = (*marks, "few_engines")
            if path.verdict and has_major(path.verdict):
                marks = (*marks, "major_error")
            results.append(
                Result(
                    text=path.text,
                    id=candidates.id,
                    status="failed" if candidates.error else "degraded" if marks else "ok",
                    confidence=0.0 if "no_output" in marks else path.confidence,
                    engines=candidates.engines,
                    missing=candidates.missing,
                    mode=candidates.mode,
                    degraded=marks,
                    length_offset=applied,
                    profile_hash=candidates.profile_hash,
                    error=candidates.error,
                    set_aside=candidates.set_aside,
                    faults=candidates.faults,
                    risk=risk_of(candidates, path),
                    verdict=path.verdict,
                    _tokens=path.tokens,
                )
            )
        if self._case_model:
            self._restore_case(decoded, paths, results, lm_optional)
        return results

    def _lacks_most_engines(self, candidates: Candidates) -> bool:
        expected = {*candidates.engines, *candidates.missing} - self._dropped - {JUDGE}
        return 2 * sum(candidates.set_aside.get(name) in _SILENT for name in expected) > len(expected)

    def _restore_case(
        self, decoded: Sequence[Candidates], paths: list[Candidate], results: list[Result], lm_optional: bool
    ) -> None:
        from syscomb.models.case.model import CaseInput

        assert self._case_model
        wanted = [index for index, path in enumerate(paths) if path.case_votes]
        inputs = [CaseInput(_tokens(paths[index]), paths[index].case_votes, decoded[index].source) for index in wanted]
        try:
            restored = self._case_model.restore(inputs, self._scorer)
        except LmUnavailableError:
            if not lm_optional:
                raise
            restored = self._case_model.restore(inputs, None)
            for index in wanted:
                results[index].status = "degraded"
                results[index].degraded = tuple(dict.fromkeys((*results[index].degraded, "lm")))
        for index, given, spellings in zip(wanted, inputs, restored, strict=True):
            letters = list(results[index].text)
            for token, spelling in zip(given.tokens, spellings, strict=True):
                letters[token.start : token.end] = spelling
            results[index].text = "".join(letters)


def _tokens(path: Candidate) -> list[Token]:
    return [
        Token(path.text[start:end], start, end, bool(flags & PROTECTED_TOKEN))
        for start, end, _, flags, _ in PACKED_TOKEN.iter_unpack(path.tokens)
    ]
