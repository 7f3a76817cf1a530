"""A likely fault is a guess, so it sets only a minority aside."""

from syscomb import Combiner

SOURCE = "Setzen Sie max_depth auf den Standardwert zurück."
KEPT, LOST = "Reset max_depth to the default value.", "Reset the depth to the default value."


def combined(*texts):
    return Combiner().combine(dict(zip("abc", texts, strict=True)), SOURCE)


def test_a_minority_with_a_likely_fault_is_set_aside():
    result = combined(KEPT, KEPT, LOST)
    assert (result.text, result.status, list(result.set_aside)) == (KEPT, "ok", ["c"])


def test_a_majority_with_a_likely_fault_stands_and_is_marked():
    result = combined(LOST, LOST, KEPT)
    assert (result.text, result.status, result.set_aside) == (LOST, "degraded", {})
    assert [fault.name for fault in result.faults] == ["identifier"]
