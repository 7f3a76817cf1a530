"""`lm train` on english/news.txt.gz: counts, perplexity and cost, then the same on a tenth of the memory.

python -m benchmarks.lm.train DATA
"""

import filecmp
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def train(text: Path, output: Path, *flags: str) -> int:
    """Print the cost, and return the peak memory in KiB."""
    command = [sys.executable, "-m", "syscomb", "lm", "train", "--as-is", "--order", "5", text, "-o", output, *flags]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        sys.exit("training failed")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{' '.join(flags) or 'default budget'}: {seconds:.1f} CPU seconds, peak {usage.ru_maxrss / 1024:.1f} MiB")
    return usage.ru_maxrss


def print_perplexity(path: Path, heldout: Path) -> None:
    # Imported last: a child's peak memory starts at its parent's.
    from syscomb.models.scorers.kenlm_files import load_model

    model = load_model(path)
    words = [word for line in heldout.read_bytes().splitlines() for word in model.full_scores(line)]
    everything = [probability for probability, _, _ in words]
    known = [probability for probability, _, unknown in words if not unknown]
    overall, without = (10 ** -(sum(scores) / len(scores)) for scores in (everything, known))
    print(f"held-out perplexity {overall:.2f}, {without:.2f} without unknown words")


def main(data: Path) -> None:
    with TemporaryDirectory() as folder:
        roomy, tight = Path(folder, "roomy.arpa"), Path(folder, "tight.arpa")
        budget = train(data / "english/news.txt.gz", roomy) // 10
        peak = train(data / "english/news.txt.gz", tight, "--memory", f"{budget}K")
        same = filecmp.cmp(roomy, tight, shallow=False)
        print(f"budget of {budget / 1024:.1f} MiB held: {peak <= budget}; same bytes: {same}")
        print_perplexity(roomy, data / "english/heldout.txt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
