"""Decoding and finishing with one profile. It is the only place where the two are paired."""

from collections.abc import Sequence

from syscomb.combiner.decoder import Decoder
from syscomb.combiner.finish.finisher import Finisher
from syscomb.combiner.finish.length import solve_offset
from syscomb.core.profile import Profile
from syscomb.core.records import Candidates, Result, Segment
from syscomb.models.scorers.contract import Scorer


class Combination:
    """Threads may share it. A `live` one goes on without a language model that is down, and marks those results."""

    def __init__(self, profile: Profile, scorer: Scorer | None = None, *, live: bool = False) -> None:
        self.profile, self.scorer, self._live = profile, scorer, live
        self._decoder, self._finisher = Decoder(profile, scorer), Finisher(profile, scorer)

    def warm_up(self) -> None:
        self._decoder.warm_up()

    def decode(
        self, segments: Sequence[Segment], *, all_lengths: bool = False, documents: bool = False
    ) -> list[Candidates]:
        return self._decoder.decode(segments, all_lengths=all_lengths, lm_optional=self._live, documents=documents)

    def finish(self, decoded: Sequence[Candidates], offset: float = 0.0) -> list[Result]:
        return self._finisher.finish(decoded, offset, lm_optional=self._live)

    def finish_chunk(self, chunk: Sequence[Candidates], adapt_length: bool) -> list[Result]:
        """Length is adapted, and documents are kept consistent, within a chunk."""
        offset = solve_offset(chunk, self.profile.length_ratio) if adapt_length else 0.0
        return self.finish(chunk, offset) if chunk else []

    def propose_mixes(self, segments: Sequence[Segment]) -> list[str | None]:
        """For each judged segment in word mode, a mix that avoids more marked errors than its result would.

        It becomes the result only as `verdict.mix`, once the judge has read it and prefers it.
        """
        return self._decoder.propose_mixes(segments)

    def combine(self, segments: Sequence[Segment]) -> list[Result]:
        """Each segment by itself, with no regard to documents or length."""
        return self.finish(self.decode(segments))
