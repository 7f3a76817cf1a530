"""Refuses a path that says less than the voters do."""

from syscomb.combiner.rules.guard.draft import GENTLY, Draft, steer_class
from syscomb.combiner.rules.vote.voted import SEEK
from syscomb.jit import inner_kernel
from syscomb.text.scanner import CONTENT

# A path may fall this far short of the voters' mean count of content words: a constant and a share.
_CONTENT_SLACK, _CONTENT_SLACK_SHARE = 1.5, 0.04
_ANY_TOKEN = 0


@inner_kernel
def is_short(draft: Draft) -> bool:
    """It has fewer tokens than every voter."""
    hyps = draft.among.hyps
    for index in range(len(hyps)):
        if draft.among.segment.voters >> index & 1 and hyps[index].end - hyps[index].first <= len(draft.steps):
            return False
    steer_class(draft, _ANY_TOKEN, GENTLY * SEEK)
    return True


@inner_kernel
def is_thin(draft: Draft) -> bool:
    """It has far fewer content words than the voters' mean."""
    mean = 0.0
    for hyp in draft.among.hyps:
        mean += hyp.share[0] * hyp.content
    if draft.content >= mean * (1 - _CONTENT_SLACK_SHARE) - _CONTENT_SLACK:
        return False
    steer_class(draft, CONTENT, GENTLY * SEEK)
    return True
