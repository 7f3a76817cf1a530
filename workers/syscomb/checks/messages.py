"""ICU, Java choice and Fluent messages keep their keywords and variables, and are translated."""

from collections.abc import Iterator

import regex

from syscomb.checks.contract import CERTAIN, COSMETIC, Check, Finding, StatsColumns, Strength, quoted
from syscomb.checks.passage import Passage, Piece, Side
from syscomb.checks.reading.message_syntax import Block, Branch, read_block
from syscomb.checks.stats import signs
from syscomb.jit import Array
from syscomb.text.languages import cldr
from syscomb.text.protected import PLACEHOLDER, find_spans

_LONGEST_BLOCK = 20_000  # characters; the parsers are slow, and a longer block is compared by its head alone
_WORD = regex.compile(r"\p{L}{2,}")

Problem = tuple[Strength, str]


class Messages(Check):
    name = "message"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["signs"] & texts["signs"] & signs.BRACE

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        originals: dict[int, list[Piece]] = {}
        for piece in reversed(source.spans):
            originals.setdefault(piece.key, []).append(piece)
        for piece in text.spans:
            if not originals.get(piece.key):
                continue  # the check on markup reports a changed head
            original = originals[piece.key].pop().text
            try:
                wanted = read_block(original) if len(original) + len(piece.text) <= _LONGEST_BLOCK else None
            except (SyntaxError, RecursionError):
                continue
            try:
                written = read_block(piece.text) if wanted else None
            except (SyntaxError, RecursionError) as error:
                yield self.found(CERTAIN, piece.span, f"the block does not parse: {quoted(str(error))}")
                continue
            if wanted and written:
                for strength, detail in dict.fromkeys(_compare(wanted, written, text.side)):
                    yield self.found(strength, piece.span, detail)
                if source.side.code != text.side.code or not text.side.code:
                    yield from self._untranslated(wanted, written, piece)

    def _untranslated(self, wanted: Block, written: Block, piece: Piece) -> Iterator[Finding]:
        words = _words(wanted)
        if words and set(_words(written)) == set(words):
            # A name, or one word and its plural, may be the same in both languages.
            is_prose = len(set(words)) > 2 and any(map(str.islower, words))
            yield self.found(CERTAIN if is_prose else COSMETIC, piece.span, "the block is not translated")


def _compare(wanted: Block, written: Block, target: Side) -> Iterator[Problem]:
    plural = wanted.kind in ("plural", "selectordinal")
    free = cldr.PLURAL_CATEGORIES if plural else ()
    if wanted.offset != written.offset:
        yield CERTAIN, f"the offset is {written.offset}, and {wanted.offset} in the source"
    for key in wanted.branches:
        if key not in written.branches and key not in free:
            yield CERTAIN, f"the branch {quoted(key)} is lost"
    categories = cldr.plural_categories(target.tag, wanted.kind == "selectordinal") if plural and target.tag else None
    for key, branch in written.branches.items():
        if key not in wanted.branches and key not in free and not (plural and key[0] == "="):
            yield CERTAIN, f"{quoted(key)} is no keyword of this block"
        elif model := wanted.branches.get(key) or wanted.branches.get("other"):
            # A branch for one count may spell it out. Russian's "one" also serves 21, so there it may not.
            several = len(categories.get(key, ())) > 2 if categories else key == "other"
            general = wanted.branches.get("other", model) if plural and several else model
            counted = wanted.variable in general.variables and (not plural or several)
            yield from _compare_branches(model, branch, wanted, counted, key, target)
    for key, counts in sorted((categories or {}).items()):
        covered = key in written.branches or all(f"={count}" in written.branches for count in counts)
        # A source with "other" alone has worded its way around the plural.
        if not covered and key != "other" and set(wanted.branches) & set(free) != {"other"} and not _is_ordinal(wanted):
            yield CERTAIN, f"the plural category {quoted(key)} is lacking"
    if categories and not wanted.falls_back:
        for key in written.branches:
            if key in free and key not in categories:
                yield COSMETIC, f"the language has no plural category {quoted(key)}"


def _compare_branches(
    model: Branch, branch: Branch, block: Block, counted: bool, key: str, target: Side
) -> Iterator[Problem]:
    needed = model.variables - {block.variable} | ({block.variable} if counted else set())
    for variable in sorted(needed - branch.variables):
        yield CERTAIN, f"the branch {quoted(key)} lacks the variable {quoted(variable)}"
    for variable in sorted(branch.variables - model.variables - {block.variable}):
        if variable not in block.variables:
            yield CERTAIN, f"{quoted(variable)} is no variable of this block"
    if _markup(branch.text) != _markup(model.text):
        yield CERTAIN, f"the branch {quoted(key)} has other tags or placeholders than the source's"
    inner = {each.variable: each for each in branch.blocks}
    for each in {each.variable: each for each in model.blocks}.values():
        if written := inner.pop(each.variable, None):
            yield from _compare(each, written, target)
        else:
            yield CERTAIN, f"the branch {quoted(key)} lacks the block for {quoted(each.variable)}"


def _markup(text: str) -> list[tuple[int, int]]:
    return sorted(span[2:4] for span in find_spans(text) if span[2] >= PLACEHOLDER)


def _is_ordinal(block: Block) -> bool:
    """Fluent does not say so in the block's kind, but only English ordinals have both of these."""
    return block.falls_back and {"two", "few"} <= set(block.branches)


def _words(block: Block) -> list[str]:
    branches = block.branches.values()
    nested = [word for branch in branches for inner in branch.blocks for word in _words(inner)]
    return [word for branch in branches for word in _WORD.findall(branch.text)] + nested
