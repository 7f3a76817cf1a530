"""What `lm serve` does with ARPA files as people save them. The tests hold more cases, without the command.

python -m benchmarks.lm.files
"""

import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from support.lm import running_pool
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.opening import open_scorer

CHANGES = {
    "as written": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "spaces for tabs": lambda text: text.replace("\t", " "),
    "prose above the header": lambda text: "Made on Tuesday\n" + text,
    "no <unk>": lambda text: re.sub(r".*<unk>\n", "", text).replace("1=5", "1=4"),
    "no </s>": lambda text: text.replace("</s>", "stop"),
    "unigrams only": lambda text: re.sub(r"ngram 2.*\n|\\2-grams:[^\\]*", "", text),
    "cut in the bigrams": lambda text: text[: text.index("fog lifts")],
}


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.arpa")
        train_lm(["fog lifts"], path, LmSettings(order=2))
        original = path.read_text()
        for change, apply in CHANGES.items():
            path.write_bytes(apply(original).encode())
            name = fingerprint(path)
            try:
                with running_pool(path) as pool, closing(open_scorer({name: path}, [pool.address])) as scorer:
                    print(f"{change}: loads, and scores {scorer.score(name, ['fog lifts'])[0, 0]:.4f}")
            except AssertionError as refusal:  # it holds all that the command said
                print(f"{change}: {str(refusal).strip()}")


if __name__ == "__main__":
    main()
