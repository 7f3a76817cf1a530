"""How many datelines the rules find, miss and wrongly find in the test half of wmt21-zh-en."""

from benchmarks.smt.setup import PARSER, Bench, print_table
from syscomb.core.files import read_lines
from syscomb.smt.source.datelines import cut_dateline
from syscomb.smt.source.parser import analyse

# Model-labelled: the lines that open with an agency and 电, 讯 or 消息. A byline alone does not count.
DATELINES = {
    *(16, 74, 81, 141, 159, 227, 264, 274, 283, 291, 328, 372, 390, 400, 419, 427),
    *(440, 453, 477, 487, 496, 566, 581, 633, 664, 699, 762, 867, 906, 932, 938, 948),
}

if __name__ == "__main__":
    sentences = analyse(list(read_lines(Bench(__doc__).sets["test"] / "source.txt")), PARSER)
    found = {line for line, sentence in enumerate(sentences, 1) if cut_dateline(sentence)[0]}
    row = [len(DATELINES), len(found & DATELINES), sorted(DATELINES - found), sorted(found - DATELINES)]
    print_table(["Datelines", "Found", "Lines missed", "Lines wrongly found"], [row])
