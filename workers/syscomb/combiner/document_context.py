"""What the finish stage needs to know of a segment, to keep its document consistent."""

import hashlib
from collections.abc import Sequence
from itertools import accumulate

from syscomb.core.inputs import texts_of
from syscomb.core.options import Options
from syscomb.core.records import Candidate, DocumentContext, Segment
from syscomb.text.quotes import quote_styles

_MAX_PATH_BYTES = 256 * 1024  # of a segment's further paths, so that they fit a record of the queue


def describe_context(segment: Segment, engines: Sequence[str], offered: Sequence[Candidate]) -> DocumentContext:
    """`engines` are the sound ones, and `offered` has their texts and the near misses."""
    options = segment.options
    paths = sorted(offered, key=lambda path: -path.score)
    sizes = accumulate(len(path.tokens) + 4 * len(path.text) + 40 * len(path.case_votes) for path in paths)
    texts = dict.fromkeys(text for name in engines for text in texts_of(segment.outputs[name])[:1])
    return DocumentContext(
        options.document or "",
        segment.source,
        _request_digest(options),
        options.source_lang,
        options.target_lang,
        options.max_length,
        options.style,
        engines,
        tuple(dict.fromkeys(style for text in texts for style in quote_styles(text) or ())),
        [path for path, size in zip(paths, sizes, strict=True) if size <= _MAX_PATH_BYTES],
    )


def _request_digest(options: Options) -> str:
    asked = options.context, options.required, options.forbidden, options.glossary, options.target_lang
    return hashlib.blake2b(ascii(asked).encode(), digest_size=8).hexdigest()
