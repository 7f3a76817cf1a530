import math
import threading

import numpy as np
import pytest

from syscomb.core.errors import LmUnavailableError, ScorerFailedError
from syscomb.models.scorers import similarity
from syscomb.models.scorers.contract import RerankRequest, ScorerInfo
from syscomb.models.scorers.rating_queue import RatingQueue
from syscomb.models.scorers.remembering import Remembered


class Lengths:
    """Its first call waits for `go`."""

    plate = ScorerInfo("lengths", "0" * 16, ["score"])

    def __init__(self):
        self.calls, self.begun, self.go = [], threading.Event(), threading.Event()

    def rate(self, contests):
        self.calls.append(texts := [text for each in contests for text in each.candidates])
        self.begun.set()
        self.go.wait()
        return np.array([[1 / len(text)] for text in texts])


def ask(queue, text, live=False, seconds=math.inf):
    return queue.submit([RerankRequest(None, ["t"], [text])], live, seconds)[0]


@pytest.fixture
def busy():
    queue = RatingQueue(rater := Lengths())
    ask(queue, "first")
    rater.begun.wait()
    return queue, rater


def test_callers_share_a_batch_and_a_text_is_rated_once(busy):
    queue, rater = busy
    pending = [ask(queue, text) for text in ("a", "bb", "a", "first")]
    rater.go.set()
    assert [each.result().item() for each in pending] == [1, 0.5, 1, 0.2]
    assert rater.calls == [["first"], ["a", "bb"]]


def test_live_contests_go_first_the_rest_singly_and_late_ones_not_at_all(busy):
    queue, rater = busy
    _, last, late = ask(queue, "job 1"), ask(queue, "job 2"), ask(queue, "late", True, -1)
    ask(queue, "live 1", True), ask(queue, "live 2", True)
    rater.go.set()
    last.result()
    assert rater.calls[1:] == [["live 1", "live 2"], ["job 1"], ["job 2"]]
    assert isinstance(late.exception(), LmUnavailableError)


def test_one_callers_text_does_not_fail_anothers(busy):
    queue, rater = busy
    bad, good = ask(queue, ""), ask(queue, "good")
    rater.go.set()
    assert good.result().item() == 0.25
    with pytest.raises(ScorerFailedError, match=r"lengths failed \(ZeroDivisionError"):
        bad.result()


def test_memory_is_bounded_and_goes_by_the_whole_contest():
    (rater := Lengths()).go.set()
    rate = Remembered(rater.rate, 4)
    for source, texts in [("s", "ab"), ("s", "ba"), ("other", "a"), ("s", "cde"), ("s", "ae")]:
        rate([RerankRequest(source, ["t"], list(texts))])
    assert rater.calls == [["a", "b"], ["a"], ["c", "d", "e"], ["a"]]


def test_similarity_is_the_cosine_to_the_engines_and_to_the_source_and_encodes_each_text_once(monkeypatch):
    vectors, encoded = {"north": (0, 1), "east": (1, 0), "between": (0.6, 0.8)}, []

    def encode(texts):
        encoded.extend(texts)
        return np.array([vectors[text] for text in texts], np.float32)

    rater = similarity.Similarity("compass", "0" * 16, encode)
    contest = RerankRequest("north", ["north", "east"], ["east", "between"])
    assert rater.rate([contest]).tolist() == [[0.5, 0], [0.7, 0.8]]
    monkeypatch.setattr(similarity, "_KEPT_BYTES", 0)
    assert rater.rate([contest._replace(source=None)]).tolist() == [[0.5, 0], [0.7, 0]]
    assert sorted(encoded) == sorted(vectors)
    rater.rate([contest])
    assert len(encoded) == 6


@pytest.mark.parametrize(("source", "word"), [("Die Fähre nach Oslo", "fähre"), ("去Oslo的渡轮", "渡轮")])
def test_a_source_word_that_one_engine_left_in_earns_nothing(source, word):
    texts = [f"The {word} to Oslo", "The ferry to Oslo", "A boat for Oslo"]
    vectors = dict(zip([source, *texts], [(1, 0), (1, 0), (0.8, 0.6), (0, 1)], strict=True))
    rater = similarity.Similarity("compass", "0" * 16, lambda new: np.array([vectors[text] for text in new]))
    assert rater.rate([RerankRequest(source, texts, texts)])[:, 1].tolist() == [0.6, 0.8, 0]
