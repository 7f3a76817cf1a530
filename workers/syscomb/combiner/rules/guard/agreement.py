"""Refuses a path that has one engine's gender, number or person, with words from engines that chose another."""

from syscomb.combiner.rules.guard.draft import Draft
from syscomb.combiner.rules.vote.voted import AVOID
from syscomb.jit import inner_kernel
from syscomb.text.scanner import CONTENT, STOP

_SENTENCES = 2  # a form may agree with a word in its sentence or in the next, either way
_REACH = 80  # tokens; bounds the cost of a text without stops


@inner_kernel
def breaks_agreement(draft: Draft) -> bool:
    """A word clashes with a form if no hypothesis has both, and one has the word with a rival of the form."""
    tokens, (arcs, _, arc_of, _), steps, refuses = draft.among.tokens, draft.among.network, draft.steps, False
    for index in range(len(steps)):
        form = arcs[arc_of[steps[index]]]
        if not form.rivals:
            continue
        for way in -1, 1:
            place, stops = index + way, 0
            while 0 <= place < len(steps) and abs(place - index) <= _REACH:
                flags, word = tokens[steps[place]].flags, arcs[arc_of[steps[place]]]
                stops += flags & STOP != 0
                in_reach = word.rivals or (stops < _SENTENCES and flags & CONTENT)
                if in_reach and word.hyps & form.rivals and not word.hyps & form.hyps:
                    # The search keeps whichever of the two costs more to give up.
                    draft.by_arc[arc_of[steps[place]]] = draft.by_arc[arc_of[steps[index]]] = AVOID
                    refuses = True
                place += way
    return refuses
