import re

from support.core_data import run_syscomb, write_corpus
from support.estimators import MockEstimator, trusting
from syscomb import Segment, combine
from syscomb.combiner.decoder import Decoder
from syscomb.combiner.finish.finisher import Finisher
from syscomb.kafka.wire.convert import candidates_from_wire, candidates_to_wire, result_from_wire, result_to_wire
from syscomb.kafka.wire.messages import decode, encode
from syscomb.models.loading import open_models

FERRY = "The ferry leaves the harbour at noon."
OTHERS = ["At midday a boat departs from the port.", "The ship sails from the dock at twelve."]
SPLIT = Segment(dict(zip("abc", [FERRY, *OTHERS], strict=True)))


def test_agreement_lowers_the_risk_and_a_lone_engine_has_none_to_show():
    five, three, lone = (combine([FERRY] * count).risk for count in (5, 3, 1))
    assert 0 < five < three < lone < combine([FERRY, *OTHERS]).risk < 1


def test_a_long_text_has_more_room_for_an_error():
    assert combine([FERRY] * 3).risk < combine([f"{FERRY} {OTHERS[0]}"] * 3).risk


def test_a_fault_raises_the_risk():
    sound, faulty = (combine([f"The ferry leaves at {hour}."] * 3, "Die Fähre fährt um 9.") for hour in (9, 6))
    assert faulty.faults and faulty.risk > sound.risk


def test_a_blank_result_is_right_only_for_a_blank_source():
    assert (combine(["", ""], "").risk, combine(["", ""], "Ebbe").risk) == (0, 1)


def test_a_scorers_low_opinion_raises_the_risk_and_reaches_the_finish_stage():
    profile = trusting(weight=1.0, doubt=0.5, usual=5.0)

    def risk(opinion):
        with MockEstimator(lambda asked: [[opinion] * len(each["candidates"]) for each in asked]) as judge:
            (candidates,) = Decoder(profile, open_models(profile, scorers=[judge.place])).decode([SPLIT])
        (item,) = decode(encode("candidates", {"items": [candidates_to_wire(candidates, 0)]}), "candidates")["items"]
        return Finisher(profile).finish([candidates_from_wire(item)])[0].risk

    assert risk(6) < risk(5) == combine(SPLIT.outputs).risk < risk(4) < risk(1) == risk(-100)


def test_a_message_carries_the_risk_but_need_not():
    wire = result_to_wire(result := combine([FERRY]))
    assert result_from_wire(decode(encode("result", wire), "result")).risk == result.risk
    del wire["risk"]
    assert result_from_wire(decode(encode("result", wire), "result")).risk == 1


def test_explain_shows_the_riskiest_first(tmp_path):
    segments = [Segment(dict(zip("abc", texts, strict=True)), "x") for texts in ([FERRY] * 3, [FERRY, *OTHERS])]
    files = write_corpus(tmp_path, segments, [])
    for flags, order in ((), ["2", "1"]), (("--order", "line"), ["1", "2"]):
        assert re.findall(r"Segment (\d).* risk 0", run_syscomb("explain", *files, *flags).stdout) == order
