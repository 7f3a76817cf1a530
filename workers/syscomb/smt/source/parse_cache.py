"""Parses kept on disk in shards, so that recipes share them and an interrupted run goes on where it stopped."""

import gzip
import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from syscomb.core.files import write_atomically
from syscomb.smt.source.parser import NO_PARSER, analyse
from syscomb.smt.source.parses import Sentence, format_conllu, read_conllu

Report = Callable[[str, float, float | None], None]  # step, done, total
_SHARD = 2000


def analyse_once(texts: Sequence[str], parser: str, parses: int, folder: Path, report: Report) -> Iterator[Sentence]:
    """Like `analyse`. A shard is named by a digest of all that it depends on."""
    if parser == NO_PARSER:
        yield from analyse(texts, parser)
        return
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(texts), _SHARD):
        report("Parsing", start, len(texts))
        shard = texts[start : start + _SHARD]
        digest = hashlib.sha256("\n".join([parser, str(parses), *shard]).encode()).hexdigest()
        path = folder / f"{digest[:20]}.conllu.gz"
        if not path.exists():
            text = "".join(format_conllu(analyse(shard, parser, parses)))
            with write_atomically(path) as stream:
                stream.write(gzip.compress(text.encode(), 3))
        yield from read_conllu(path)
