"""When the next tier of engines is worth paying for."""

from syscomb.core.records import Result, Segment, texts_by_engine
from syscomb.pipeline.judging import problems_of


def needs_next_tier(segment: Segment, result: Result) -> bool:
    """If the result has a fault or a major error; or, where no judge read it, if the engines disagree on meaning."""
    from syscomb.pipeline.disagreement import disagree_on_meaning

    if not (segment.source or "").strip():
        return False
    if not (texts := texts_by_engine(segment)) or problems_of(segment, result):
        return True
    return result.verdict is None and disagree_on_meaning(texts.values(), segment.options.target_lang)
