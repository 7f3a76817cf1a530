import asyncio
import itertools

import pytest

import syscomb
from support.serving import OUTPUTS, RIGHT, SOURCE, translator_for
from syscomb import Options, Segment, SyscombError, Translator
from syscomb.core.profile import Engine, Profile

ENGINES = {name: lambda texts, own=translator_for(name): list(map(own, texts)) for name in OUTPUTS}  # noqa: B008


async def asleep(texts):
    await asyncio.sleep(100)


def broken(texts):
    raise ConnectionError("unplugged")


def test_it_gives_what_combine_makes_of_the_outputs():
    with Translator(ENGINES) as translator:
        assert translator.translate(SOURCE) == syscomb.combine(OUTPUTS, SOURCE)
        assert translator.translate(SOURCE).text == RIGHT != translator.translate(SOURCE, mode="select").text
        own = Segment({}, SOURCE, "mine", Options(forbidden=["ferry"]))
        results = list(translator.translate_all(["tide", own, ""], target_lang="en"))
        assert [(each.id, each.text) for each in results] == [(None, "TIDE"), ("mine", OUTPUTS["alder"]), (None, "")]
        assert [segment.outputs for segment in translator.ask_all([SOURCE])] == [OUTPUTS]
    with pytest.raises(SyscombError, match="closed"):
        translator.translate("tide")


def test_it_works_from_asyncio():
    async def run():
        async with Translator(ENGINES) as translator:
            each = await asyncio.gather(*(translator.translate_async(text) for text in (SOURCE, "tide")))
            return each + [result async for result in translator.translate_all_async(["quay"] * 130)]

    assert [result.text for result in asyncio.run(run())] == [RIGHT, "TIDE", *["QUAY"] * 130]


@pytest.mark.parametrize("wait", [{"deadline": 1}, {"quorum": 3}])
def test_an_engine_that_is_slow_or_broken_costs_only_its_vote(wait):
    with Translator(ENGINES | {"asleep": asleep, "broken": broken}) as translator:
        result = translator.translate(SOURCE, **wait)
    assert (result.text, list(result.missing)) == (RIGHT, ["asleep", "broken"])
    assert result.set_aside["asleep"] == "no_answer"


def test_with_no_translation_the_result_has_failed():
    with Translator({"broken": broken, "wordy": lambda texts: ["x" * 600_000]}) as translator:
        (result,) = translator.translate_all(["tide"])
    assert result.status == "failed" and "unplugged" in result.error and "512 KiB" in result.error


def test_an_endless_stream_is_read_only_so_far_ahead():
    numbers = itertools.count()
    with Translator({"one": {"kind": "python", "function": ENGINES["alder"], "batch_texts": 500}}) as translator:
        assert next(translator.translate_all(map(str, numbers))).text == "0"
    assert next(numbers) < 6000


@pytest.mark.parametrize(
    ("profile", "source", "options", "cause"),
    [
        (Profile(engines={"yew": Engine()}), "tide", {}, "does not know"),
        (Profile(target_lang="en"), "tide", {"target_lang": "de"}, "no profile for"),
        (None, "tide", {"protect": ["("]}, "no regular expression"),
        (None, "tide", {"deadline": float("nan")}, "deadline must be"),
        (None, "x" * 600_000, {}, "over the limit"),
        (None, b"tide", {}, "as text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_combined_is_refused_before_anything_is_paid(profile, source, options, cause):
    with Translator(ENGINES, profile) as translator, pytest.raises(SyscombError, match=cause):
        translator.translate(source, **options)
    assert not any(usage.calls for usage in translator.usage.values())


def test_engines_are_told_the_profiles_languages():
    told = {"it": lambda texts, source_lang, target_lang: [f"{source_lang} {target_lang}"]}
    with Translator(told, Profile(source_lang="de", target_lang="en")) as translator:
        assert [translator.translate("x", target_lang=tag).text for tag in (None, "en-GB")] == ["de en", "de en-GB"]
