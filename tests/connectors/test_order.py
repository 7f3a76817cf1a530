"""Engines that answer a batch in another order, and engines that have no weight."""

import asyncio
import random
from contextlib import closing

import pytest

from syscomb import Options, Segment
from syscomb.connectors.engines_file import open_engines
from syscomb.core.profile import Engine, Profile
from syscomb.pipeline.engine_client import EngineClient

ORDERS = {
    "reversed": lambda texts: texts[::-1],
    "rotated": lambda texts: texts[1:] + texts[:1],
    "sorted": sorted,
    "two swapped": lambda texts: texts[1::-1] + texts[2:],
}


def sentences(lengths):
    chance = random.Random(1)
    return [" ".join("".join(chance.choices("abcdefghij", k=5)) for _ in range(size)) for size in lengths]


def sound(texts):
    return [text[::-1] for text in texts]


def hear(engines, texts, cache=None, profile=None):
    with closing(EngineClient(open_engines(engines), profile or Profile(), cache)) as client:
        heard = list(client.ask_all(Segment({}, text, None, Options()) for text in texts))
    return [dict(each.segment.outputs) for each in heard], client.usage


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("is_alone", [True, False])
def test_answers_in_another_order_reach_no_result_and_no_cache(tmp_path, caplog, order, is_alone):
    # Beside another engine, not even the lengths need tell.
    texts = sentences([2, 20, 5, 12, 3, 30, 8, 4] * 5 if is_alone else [6] * 40)
    engines = {"it": lambda texts: ORDERS[order](sound(texts))} | ({} if is_alone else {"sound": sound})
    right = [dict.fromkeys(engines, text) for text in sound(texts)]
    assert hear(engines, texts, tmp_path)[0] == right
    assert [record.message.split()[0] for record in caplog.records] == ["it"]
    outputs, usage = hear({"it": engines["it"]}, texts, tmp_path)
    assert outputs == [{"it": each["it"]} for each in right] and not usage["it"].calls


def test_numbers_and_placeholders_show_two_answers_that_changed_places():
    texts = ["room 12 is free", "hello {name} again", "the tide is low"]
    outputs, _ = hear({"it": lambda texts: ORDERS["two swapped"](texts)}, texts)
    assert [each["it"] for each in outputs] == texts


def test_outputs_still_in_doubt_at_the_deadline_are_left_out():
    async def slow_alone(texts):
        await asyncio.sleep(60 * (len(texts) == 1))
        return sound(texts)[::-1]

    texts = sentences([6] * 4)
    with closing(EngineClient(open_engines({"it": slow_alone, "sound": sound}), Profile())) as client:
        heard = client.ask([Segment({}, text, None, Options()) for text in texts], deadline=0.5).result()
    assert [each.segment.outputs for each in heard] == [{"it": "", "sound": text} for text in sound(texts)]


def test_a_false_alarm_costs_two_texts_once(tmp_path, caplog):
    one, other = {"delete": "Löschen", "remove": "Entfernen"}, {"delete": "Entfernen", "remove": "Löschen"}
    engines = {"one": lambda texts: list(map(one.get, texts)), "other": lambda texts: list(map(other.get, texts))}
    for retried in 2, 0:
        outputs, usage = hear(engines, list(one), tmp_path)
        assert outputs == [{"one": one[text], "other": other[text]} for text in one]
        assert usage["one"].retried == retried and not caplog.records


def test_an_engine_with_no_weight_is_asked_only_where_no_other_answers():
    engines = {"good": lambda texts: [text.replace("quay", "") for text in texts], "poor": sound}
    profile = Profile(engines={"good": Engine(), "poor": Engine(agreement=(0, 0, 0, 0))})
    outputs, usage = hear(engines, ["tide", "quay"], profile=profile)
    assert outputs == [{"good": "tide"}, {"good": "", "poor": "yauq"}] and usage["poor"].texts == 1
