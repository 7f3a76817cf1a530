"""A candidate that was too far behind to be scored gains nothing from the scorer."""

from support.estimators import MockEstimator, trusting
from syscomb import Combiner
from syscomb.combiner.decoder import Decoder
from syscomb.core.records import Segment
from syscomb.models.loading import open_models

NOON, MIDDAY = "The ferry leaves at noon.", "The ferry leaves at about midday."
FAR = "A boat is going off at twelve."
OUTPUTS = {"a": NOON, "b": NOON, "c": MIDDAY, "d": FAR}


def test_an_unscored_path_does_no_better_than_the_worst_that_was_scored():
    def scores(profile, places=()):
        (decoded,) = Decoder(profile, open_models(profile, scorers=places)).contenders([Segment(OUTPUTS, "Mittags.")])
        return {path.text: path.score for path in decoded.paths}

    profile = trusting(mode="select", margin=0.3)
    with MockEstimator(
        lambda segments: [[float(text == MIDDAY) for text in each["candidates"]] for each in segments]
    ) as service:
        before, after = scores(profile.but(scorers=())), scores(profile, [service.place])
        assert {text for _, text in service.rated()} == {NOON, MIDDAY}
        assert Combiner(profile, scorers=[service.place]).combine(OUTPUTS, "Mittags.").text == MIDDAY
    assert (after[NOON], after[FAR]) == (before[NOON], before[FAR])
