"""The pool's client after a fork, and on a connection that has gone silent."""

import multiprocessing
import select
import socket
import threading
from contextlib import closing, suppress

import pytest

from support.lm import random_sentences, running_pool
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.opening import open_scorer


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    path = tmp_path_factory.mktemp("lm") / "lm.arpa"
    train_lm(random_sentences(500, 2), path, LmSettings(order=3))
    with running_pool(path, "--processes", 1) as pool:
        yield pool.address, fingerprint(path), path


class Relay(threading.Thread):
    """Forwards connections, and can forget those that are open without closing them, as a NAT does."""

    def __init__(self, target):
        super().__init__(daemon=True)
        self._target, self._listener = target.split(":"), socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.peers, self._all, self._closed = {}, [self._listener], False
        self.start()

    def run(self):
        while not self._closed:
            for source in select.select([self._listener, *self.peers], [], [], 0.05)[0]:
                if source is self._listener:
                    near, far = source.accept()[0], socket.create_connection(self._target)
                    self.peers |= {near: far, far: near}
                    self._all += near, far
                else:
                    with suppress(KeyError, OSError):
                        self.peers[source].sendall(source.recv(65536))

    def close(self):
        self._closed = True
        self.join()
        for each in self._all:
            each.close()


def test_a_connection_that_has_gone_silent_is_made_again(pool):
    address, name, path = pool
    with closing(Relay(address)) as relay, closing(open_scorer({name: path}, [relay.address], timeout=20)) as scorer:
        expected = scorer.score(name, ["w1 w2"]).tolist()
        relay.peers = {}
        assert scorer.score(name, ["w1 w2"]).tolist() == expected


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_forked_child_scores_and_closes_and_its_parent_goes_on(pool):
    address, name, path = pool
    with closing(open_scorer({name: path}, [address], timeout=10)) as scorer:
        expected = scorer.score(name, ["w1 w2"]).tolist()

        def in_child():
            assert scorer.score(name, ["w1 w2"]).tolist() == expected
            scorer.close()

        child = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
        child.start()
        child.join(30)
        assert child.exitcode == 0
        assert scorer.score(name, ["w1 w2"]).tolist() == expected
