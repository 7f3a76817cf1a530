import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.request import urlopen

import numpy as np
import psutil
import pytest
import zmq

from support.lm import SYSCOMB, random_sentences, running_pool
from syscomb.core.errors import LmUnavailableError, SyscombError
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.pool.protocol import MAX_REQUEST_BYTES, MAX_SENTENCES, curve_keys
from syscomb.models.pool.server import Pool
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.opening import open_scorer

SENTENCES = [*random_sentences(200, seed=1, words=900), "", "w1\nw2", "w1\0w2", "<s> w1 </s>", "naïve \ud800"]
KEY = "a key for these tests only"


class Model:
    def __init__(self, path, seed):
        train_lm(random_sentences(500, seed), path, LmSettings(order=3))
        self.path, self.name = path, fingerprint(path)
        self.expected = self.open().score(self.name, SENTENCES)

    def open(self, *addresses, **settings):
        return open_scorer({self.name: self.path}, addresses, **settings)

    def check(self, scorer, repeats=1):
        np.testing.assert_array_equal(
            scorer.score(self.name, SENTENCES * repeats), np.tile(self.expected, (repeats, 1))
        )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return Model(tmp_path_factory.mktemp("lm") / "first.arpa", 2)


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    return Model(tmp_path_factory.mktemp("lm") / "other.arpa", 3)


@pytest.fixture(scope="module")
def pool(model):
    with running_pool(model.path, "--processes", 2) as running:
        yield running


@pytest.fixture
def dead_address():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def exchange(address, frames, wait=20, **options):
    with zmq.Context() as context, context.socket(zmq.DEALER) as dealer:
        for name, value in {"linger": 0, **options}.items():
            setattr(dealer, name, value)
        dealer.connect(f"tcp://{address}")
        dealer.send_multipart(frames)
        return dealer.recv_multipart() if dealer.poll(wait * 1000) else None


def metric(pool, name):
    lines = urlopen(f"{pool.metrics}/metrics").read().decode().splitlines()
    return float(next(line for line in lines if line.startswith(f"syscomb_lm_pool_{name} ")).split()[-1])


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_scores_equal_those_in_process_for_any_batch_size(model, pool):
    with closing(model.open(pool.address)) as scorer:
        model.check(scorer)
        model.check(scorer, repeats=50)
        assert scorer.score(model.name, []).shape == (0, 2)
        assert scorer.score(model.name, [""] * 10_000).shape == (10_000, 2)


def test_forty_threads_each_get_their_own_scores(model, pool):
    with closing(model.open(pool.address)) as scorer, ThreadPoolExecutor(40) as threads:
        answers = threads.map(lambda start: scorer.score(model.name, SENTENCES[start:]), range(200))
        for start, scores in enumerate(answers):
            np.testing.assert_array_equal(scores, model.expected[start:])


def test_one_pool_holds_several_models_whose_files_the_client_lacks(model, other, tmp_path):
    absent = dict.fromkeys([model.name, other.name], tmp_path / "absent")
    with running_pool(model.path, other.path) as pool, closing(open_scorer(absent, [pool.address])) as scorer:
        model.check(scorer)
        other.check(scorer)


def test_version_1_of_the_protocol(model, pool):
    reply = exchange(pool.address, [b"syscomb-lm/1", b"7", model.name.encode(), "\n".join(SENTENCES[:2]).encode()])
    assert reply == [b"syscomb-lm/1", b"7", b"ok", model.expected[:2].astype("<f8").tobytes()]
    assert exchange(pool.address, [b"syscomb-lm/1", b"8", b"", b""])[2:] == [b"lacking", model.name.encode()]


def test_a_pool_with_other_models_fails_at_start_up(other, pool):
    with pytest.raises(SyscombError, match=r"other\.arpa: the LM pool at .* does not hold this model"):
        other.open(pool.address)


def test_requests_go_to_the_address_that_holds_the_model(other, pool):
    with running_pool(other.path) as second, closing(other.open(f"{pool.address},tcp://{second.address}")) as scorer:
        for _ in range(3):
            other.check(scorer)


@pytest.mark.parametrize(
    "frames",
    [
        [b""],
        [b"\xff" * 100],
        [b"syscomb-lm/2", b"1", b"name", b"w1"],
        [b"syscomb-lm/1", b"1", b"name", b"w1", b"surplus"],
        [b"syscomb-lm/1", b"1", b"name", b"\n" * MAX_SENTENCES],
        [b"syscomb-lm/1", b"1", b"name", b"x" * (MAX_REQUEST_BYTES + 1)],
    ],
    ids=["empty", "noise", "version", "frames", "sentences", "bytes"],
)
def test_a_bad_request_is_refused_and_the_pool_goes_on(model, pool, frames):
    assert exchange(pool.address, frames)[2] == b"refused"
    with closing(model.open(pool.address)) as scorer:
        model.check(scorer)


def test_bytes_that_are_not_text_or_far_too_many_do_no_harm(model, pool):
    request = [b"syscomb-lm/1", b"1", model.name.encode()]
    assert exchange(pool.address, [*request, b"x" * 3 * MAX_REQUEST_BYTES], wait=0.5) is None
    assert exchange(pool.address, [*request, b"\xff\0\xfe"])[2] == b"ok"
    assert metric(pool, "restarts_total") == 0


def test_the_request_of_a_killed_process_is_answered_by_its_successor(model):
    with running_pool(model.path, "--processes", 1) as pool, ThreadPoolExecutor() as threads:
        wait_until(pool.process.children)
        [child] = pool.process.children()
        child.suspend()
        reply = threads.submit(exchange, pool.address, [b"syscomb-lm/1", b"1", model.name.encode(), b"w1"])
        wait_until(lambda: metric(pool, "busy_processes") == 1)
        child.kill()
        assert reply.result()[2] == b"ok"
        assert metric(pool, "restarts_total") == 1


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_client_fails_over_from_a_dead_or_frozen_pool(model, pool, fault):
    with running_pool(model.path) as doomed, closing(model.open(doomed.address, pool.address)) as scorer:
        model.check(scorer, repeats=50)
        assert metric(doomed, "sentences_total") > 0
        os.killpg(doomed.process.pid, fault)
        model.check(scorer, repeats=100)


def test_a_pool_that_is_down_is_an_error_only_when_scoring(model, dead_address):
    scorer = model.open(dead_address, timeout=0.1)
    with closing(scorer), pytest.raises(LmUnavailableError, match=f"no answer from the LM pool at {dead_address}"):
        model.check(scorer)


def test_a_client_waits_for_a_pool_that_restarts(model):
    with running_pool(model.path) as first:
        scorer = model.open(first.address, timeout=60)
        wait_until(first.process.children)
        children = first.process.children()
        first.process.kill()
        wait_until(lambda: not any(map(is_alive, children)))
    with closing(scorer), ThreadPoolExecutor() as threads:
        waiting = threads.submit(model.check, scorer)
        with running_pool(model.path, port=first.address.split(":")[1]):
            waiting.result()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_only_a_client_with_the_key_is_answered(model):
    with running_pool(model.path, "--lm-key", f"{KEY}\n") as pool:
        with closing(model.open(pool.address, key=KEY)) as scorer:
            model.check(scorer)
        for key in None, KEY.upper():
            scorer = model.open(pool.address, key=key, timeout=0.3)
            with closing(scorer), pytest.raises(LmUnavailableError, match="same key"):
                model.check(scorer)
        public, secret = zmq.curve_keypair()
        stranger = {"curve_publickey": public, "curve_secretkey": secret, "curve_serverkey": curve_keys(KEY, "pool")[0]}
        assert exchange(pool.address, [b"syscomb-lm/1", b"1", b"", b""], wait=0.5, **stranger) is None
        pool.process.terminate()
        assert pool.process.wait(20) == 0


def test_off_loopback_a_good_key_is_needed(tmp_path):
    # The model is absent, so nothing would listen even if these checks let it through.
    with pytest.raises(SyscombError, match="set SYSCOMB_LM_KEY"):
        Pool([tmp_path / "absent"], "0.0.0.0", processes=1)
    with pytest.raises(SyscombError, match="fewer than 16 characters"):
        Pool([tmp_path / "absent"], "0.0.0.0", key="short", processes=1)


@pytest.mark.parametrize("address", ["localhost", "localhost:0", "localhost:70000", "ipc://pool", "a b:1", ""])
def test_a_malformed_address_is_named(model, address):
    with pytest.raises(SyscombError, match="write HOST:PORT"):
        model.open(address)


def test_a_port_in_use_is_one_line(model, pool):
    command = [*SYSCOMB, "lm", "serve", model.path, "--port", pool.address.split(":")[1]]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert f"cannot listen on {pool.address}" in line


def test_ngrams_get_the_scores_of_a_local_model_and_are_counted(model, pool):
    ngrams, before = [" ".join(sentence.split()[:3]) for sentence in SENTENCES], metric(pool, "sentences_total")
    with closing(model.open(pool.address)) as scorer:
        scores = scorer.score(model.name, ngrams, ngrams=True)
    np.testing.assert_array_equal(scores, model.open().score(model.name, ngrams, ngrams=True))
    assert metric(pool, "sentences_total") - before == len(ngrams)


def test_probes_and_metrics_then_sigterm_with_a_stuck_process(model):
    with running_pool(model.path, "--processes", 1) as pool, closing(model.open(pool.address)) as scorer:
        model.check(scorer)
        assert [urlopen(f"{pool.metrics}/{probe}").status for probe in ("healthz", "readyz")] == [200, 200]
        assert metric(pool, "sentences_total") == len(SENTENCES)
        assert metric(pool, 'requests_total{outcome="ok"}') == metric(pool, "request_seconds_count") == 1
        [child] = pool.process.children()
        child.suspend()
        exchange(pool.address, [b"syscomb-lm/1", b"1", model.name.encode(), b"w1"], wait=0.3)
        pool.process.terminate()
        assert pool.process.wait(20) == 0
        assert not is_alive(child)
