"""One style of quotation marks. Where an engine has it, the marks are exchanged, and the words stay."""

from collections.abc import Sequence

from syscomb.combiner.documents.alternatives import Alternatives, best_style
from syscomb.core.records import Candidate
from syscomb.text.quotes import quote_styles, requoted


def settle_quotes(alternatives: Sequence[Alternatives]) -> None:
    quoting = [each for each in alternatives if quote_styles(each.paths[0].text) is not None]
    present = [quote_styles(each.paths[0].text) or () for each in quoting]
    wanted = best_style(alternatives, present, [each.document_context.quote_styles for each in quoting])
    for each, styles in zip(quoting, present, strict=True):
        if wanted and wanted not in styles and wanted in each.document_context.quote_styles:
            each.paths = [next(filter(None, (_in_style(path, wanted) for path in each.paths)), each.paths[0])]


def _in_style(path: Candidate, style: str) -> Candidate | None:
    text = requoted(path.text, style)
    return None if text is None else path._replace(text=text)
