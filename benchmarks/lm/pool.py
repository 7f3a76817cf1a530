"""The LM pool: the memory of one process and of four, then 40 clients while its processes are killed.

python -m benchmarks.lm.pool DATA MODEL
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from support.lm import running_pool
from syscomb.core.files import read_lines
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.opening import open_scorer

CLIENTS = 40
BATCH = 200


def client(models, address, sentences, expected, until):
    """Score random batches until the time is up. Returns the sentences scored and those scored wrongly."""
    [name] = models
    chance = np.random.default_rng()
    scored = wrong = 0
    with closing(open_scorer(models, [address])) as scorer:
        while not scored or time.time() < until:
            picked = chance.integers(len(sentences), size=BATCH)
            scores = scorer.score(name, [sentences[index] for index in picked])
            scored += BATCH
            wrong += int((scores != expected[picked]).any(axis=1).sum())
    return scored, wrong


def run_clients(pool, models, sentences, expected, kill):
    with ProcessPoolExecutor(CLIENTS, get_context("fork")) as clients:
        arguments = models, pool.address, sentences, expected, time.time() + 8
        running = [clients.submit(client, *arguments) for _ in range(CLIENTS)]
        killed = 0
        while wait(running, timeout=0.5).not_done and kill:
            pool.process.children()[0].kill()
            killed += 1
        scored, wrong = np.sum([future.result() for future in running], axis=0)
    print(f"  {CLIENTS} clients, {killed} processes killed: {scored:,} sentences answered, {wrong} wrongly")


def main(data: Path, model: Path) -> None:
    from syscomb.text.tokens import lm_sentences

    sentences = lm_sentences(list(read_lines(data / "english/heldout.txt")))
    name = fingerprint(model)
    models = {name: model}
    with closing(open_scorer(models)) as local:
        expected = local.score(name, sentences)
    memory = {}
    for processes in 1, 4:
        print(f"a pool of {processes}")
        with running_pool(model, "--processes", processes) as pool:
            run_clients(pool, models, sentences, expected, kill=False)
            family = [pool.process, *pool.process.children()]
            memory[processes] = sum(process.memory_full_info().pss for process in family)
            print(f"  PSS {memory[processes] >> 20} MiB, with the parent")
            run_clients(pool, models, sentences, expected, kill=True)
    print(f"four processes take {memory[4] / memory[1]:.2f} times the memory of one")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
