"""Shows that the checks take linear time: each text is checked at two sizes, up to the limit of a segment."""

import time

from benchmarks.suites import print_row
from syscomb.checks import check_text
from syscomb.core.limits import MAX_SEGMENT_BYTES

GROWTH = 8
# A piece of the source and one of the text. Each is repeated, with a counter in place of "№".
PIECES = [
    *(
        (piece, piece + "x")
        for piece in ["{", "<a ", "a/", "a.@", "%1$", "%0", '<a b="', "`", "(", "](", "$a^", "\\a{"]
    ),
    *(
        (piece, piece + "x")
        for piece in ["\\(", "\\[", "**a ", "*a ", " _a", "~~a", "“a ", "'a ", "$t(", "&a", "\n", "* a"]
    ),
    ("1", "2"),
    ("10", "0"),
    ("1.", "2,"),
    ("№ km ", "№7 miles "),
    ("№ km ", "№ miles "),
    ("№万", "三十"),
    ("№9 ", "twenty-"),
    ("A№ ", "B№ "),
    ("https://example.org/№ ", "https://example.org/x№ "),
    ("<b>", "</b>"),
    ('<sc id="№"/>', '<ec startRef="№"/>'),
    ("%s %1 ", "%№$s %2 % "),
    ("{n, plural, one {# a} other {# b}}", "{n, plural, one {c} other {{m№}}}"),
    ("{ $n ->\n *[other] a\n}", "{ $n ->\n *[other] b\n}"),
    ("the boat № is ", "the boat is "),
    ("wordy№ wordy ", "слово wordy слово слово "),
    ("船№ ", "the slow (船) 船 "),
    ("🚤№👩\u200d", "👩\u200d"),
]


def seconds(pieces: tuple[str, str], size: int) -> float:
    source, text = (
        "".join(piece.replace("№", str(at)) for at in range(size // len(piece.encode())))
        .encode()[:size]
        .decode(errors="ignore")
        for piece in pieces
    )
    start = time.process_time()
    check_text(source, text, "en", "de")
    check_text(source, text)
    return (time.process_time() - start) / 2


def main() -> None:
    size = MAX_SEGMENT_BYTES // 2
    print_row("Source", "Text", "CPU seconds at the limit", f"Times as long as 1/{GROWTH} of it", header=True)
    for pieces in PIECES:
        seconds(pieces, 1000)
        small, large = seconds(pieces, size // GROWTH), seconds(pieces, size)
        print_row(*map(ascii, pieces), large, large / max(small, 1e-4))


if __name__ == "__main__":
    main()
