"""Opens a model with kenlm, and turns kenlm's C++ complaints into a cause and a remedy."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TypeAlias

from syscomb.core.errors import SyscombError, missing_extra

try:
    import kenlm
except ImportError:
    if sys.version_info < (3, 13):
        raise missing_extra("a language or case model", "lm") from None
    raise SyscombError(
        "language and case models need kenlm, which builds only up to Python 3.12; install syscomb there, "
        "or run `syscomb lm serve` there and give --lm-pool here"
    ) from None

Model: TypeAlias = kenlm.Model

_LOADING = Lock()  # two threads that both set standard error aside could put back the wrong one
_AGAIN = "copy or build the model again"

# A pattern in kenlm's message, and what to say instead. The first match wins; \1 is the pattern's group.
_FAULTS = (
    (r'line was "\ufeff', "starts with a byte-order mark; save it as UTF-8 without one"),
    (r'line was "(?:\\xff\\xfe|\\xfe\\xff)', "is UTF-16; save it as UTF-8"),
    (r'line was "\\data\\\r', "ends its lines with bare carriage returns; save it with line feeds"),
    (r'line was "\\data\\[ \t]|but got \\\d-grams:\s\s', "has spaces at the ends of its lines; delete them"),
    (r"IRSTLM (?:binary|iARPA)", "is in IRSTLM's own format; convert it with `compile-lm --text yes`"),
    (r"Looks like a gzip|sent to the ARPA parser", "is compressed in a way that kenlm cannot read; decompress it"),
    (
        r"first non-empty line",
        r"does not start with \\data\\; give an ARPA or KenLM binary file, and start any line above the header with #",
    ),
    (r"at least a bigram", "has only unigrams; train a model of order 2 or more"),
    (r"has order (\d+)", r"has order \1, more than kenlm was built for; train a model of order 6 or less"),
    (r"is missing (</?s>)", r"has no unigram \1; train it with sentence markers"),
    (r"End of file|headers say it should be|did not finish building", f"is empty or cut short; {_AGAIN}"),
    (r"Expected tab", "does not have tabs between probability, words and back-off; put a tab between these fields"),
    (r"Non-zero backoff", "has a back-off weight on its highest order; delete that column"),
    (r"Positive log prob", "has a log probability above 0; convert it with KenLM's `build_binary -i`"),
    (r"Word (\S{1,40}) was not seen", rf"is cut short, or lacks a unigram for the word \1; {_AGAIN}"),
    (
        r'Could not parse "\\|expecting n-gram header|Expected \\end',
        "has a section of another length than its header says; correct the `ngram N=` lines",
    ),
    (r"count line|Bad count", "has a faulty header; write one `ngram N=COUNT` line per order, then a blank line"),
    (r"Trailing line", r"has text after \\end\\; delete that text"),
    (r"Avoid pruning|context of every", "lacks parts of its longer n-grams; convert it with `build_binary trie`"),
    (r"Binary file has version|test values|32-bit", "was built by another KenLM; rebuild it from the ARPA file"),
    (r"alloc|mmap failed", "does not fit in memory; prune it, or convert it with `build_binary trie`"),
)


def _explain(complaint: str) -> str:
    for pattern, explanation in _FAULTS:
        if match := re.search(pattern, complaint):
            return match.expand(explanation)
    place = re.search(r"in the \d+-gram at byte \d+", complaint)
    return f"is damaged{f' {place[0]}' if place else ''}; {_AGAIN}"


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """kenlm's remarks come from C++, and its Python module has no switch for some. It holds the GIL meanwhile."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as sink:
            os.dup2(sink.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def load_model(path: Path) -> Model:
    """Read an ARPA file into memory, or map a KenLM binary file."""
    config = kenlm.Config()
    config.show_progress = False
    try:
        with _LOADING, _silenced_stderr():
            return kenlm.Model(os.fsencode(path), config)
    except UnicodeDecodeError as error:  # the complaint quotes bytes of the file
        complaint = error.object.decode(errors="backslashreplace")
    except (OSError, MemoryError) as error:
        complaint = str(error.__cause__ or error)
    raise SyscombError(f"{path}: the language model {_explain(complaint)}")
