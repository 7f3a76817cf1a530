import pytest

from syscomb import Combiner, Hypothesis
from syscomb.core.profile import Engine, Profile, Selection, Weights

OUTPUTS = {
    "a": [Hypothesis("The ferry leaves at noon.", 0.5)],
    "b": [Hypothesis("The boat leaves at noon.")],
    "c": [Hypothesis("The ferry is to sail at midday.", 0.9)],
    "d": [Hypothesis("Departure: noon.", 0.1)],
}


def chosen(**fields):
    text = Combiner(Profile(mode="select", **fields)).combine(OUTPUTS).text
    return next(name for name, (hypothesis,) in OUTPUTS.items() if hypothesis.text == text)


@pytest.mark.parametrize(
    ("selection", "winner"),
    [({}, "a"), ({"engines": {"b": 1}}, "b"), ({"score": 5}, "c"), ({"length": 5}, "c"), ({"length_gap": 5}, "c")],
)
def test_each_trait_can_decide(selection, winner):
    assert chosen(engines=dict.fromkeys(OUTPUTS, Engine()), selection=Selection(**selection)) == winner


def test_a_profile_with_weights_and_no_selection_goes_by_its_weights():
    assert (chosen(), chosen(weights=Weights(words=5))) == ("a", "c")
