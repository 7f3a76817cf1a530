"""The engines' votes for each token's case, for a finish stage that has a case model."""

from collections.abc import Mapping

from syscomb.combiner.analysis import Aligned
from syscomb.core.records import PACKED_TOKEN, Candidate
from syscomb.text.scanner import CAPITAL, INITIAL


class CaseVoter:
    """Counts the votes in one segment's network."""

    def __init__(self, aligned: Aligned, number: int) -> None:
        segment, scanned = aligned.segments[number], aligned.scanned
        self._aligned = aligned
        # By arc, and by whether a sentence starts there: a capital in that place says little about another.
        self._votes: dict[tuple[int, bool], dict[str, float]] = {}
        for index in range(segment["first_hyp"], segment["end_hyp"]):
            hyp = aligned.hyps[index]
            tokens = scanned.tokens[hyp["first"] : hyp["end"] - 1]
            if not (tokens["flags"] & CAPITAL).any():
                continue
            text, base, weight = (
                aligned.batch.texts[hyp["text"]],
                int(scanned.text_starts[hyp["text"]]),
                float(aligned.speller.weight[index]),
            )
            arcs = aligned.network.arc_of[hyp["first"] : hyp["end"] - 1].tolist()
            for arc, (start, end, flags) in zip(arcs, tokens[["start", "end", "flags"]].tolist(), strict=True):
                votes = self._votes.setdefault((arc, bool(flags & INITIAL)), {})
                form = text[start - base : end - base]
                votes[form] = votes.get(form, 0.0) + weight

    def add_votes(self, path: Candidate, steps: list[int]) -> Candidate:
        shares: list[Mapping[str, float]] = []
        for token, (start, end, *_) in zip(steps, PACKED_TOKEN.iter_unpack(path.tokens), strict=False):
            written = path.text[start:end]
            place = (
                int(self._aligned.network.arc_of[token]),
                bool(self._aligned.scanned.tokens["flags"][token] & INITIAL),
            )
            votes = {
                form: weight
                for form, weight in self._votes.get(place, {}).items()
                if form.lower() == written.lower() and weight
            }
            total = sum(votes.values())
            shares.append({form: round(weight / total, 3) for form, weight in votes.items()})
        return path._replace(case_votes=shares)
