"""Refuses a path that is both familiar and polite, unless a voter is."""

from syscomb.combiner.rules.guard.draft import Draft, steer_class
from syscomb.combiner.rules.vote.voted import AVOID
from syscomb.jit import inner_kernel
from syscomb.text.scanner import FAMILIAR, POLITE

_MIXED = FAMILIAR | POLITE


@inner_kernel
def mixes_address(draft: Draft) -> bool:
    hyps, mixes = draft.among.hyps, draft.flags & _MIXED == _MIXED
    for index in range(len(hyps)):
        mixes &= not (draft.among.segment.voters >> index & 1 and hyps[index].flags & _MIXED == _MIXED)
    if mixes:
        steer_class(draft, POLITE, float(AVOID))
    return mixes
