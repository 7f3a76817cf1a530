import random
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.core_data import WORDS, garble
from support.core_guarantees import broken_guarantees, quotes_pair
from syscomb import Combiner, Options, Segment, SyscombError, combine
from syscomb.combiner.decoder import Decoder
from syscomb.core.profile import Engine, Profile, Weights

WRAPPERS = [("<b>", "</b>"), ('<g id="1">', "</g>"), ("(", ")"), ("[", "]"), ("“", "”"), ('"', '"')]
ATOMS = [
    "{name}",
    "%1$s",
    '<x id="2"/>',
    "{n, plural, one {# day} other {# days}}",
    "12.5",
    "7",
    "https://example.net/a",
]

# Weights that reward damage, so that only the guarantees stand in its way.
RECKLESS = [
    Profile(),
    Profile(weights=Weights(words=-4, splices=1, unseen_3=1)),
    Profile(weights=Weights(words=3, splices=1)),
]
DECODERS = [Decoder(profile) for profile in RECKLESS]


def engine_text(words, wrappers, atoms, chance):
    """Engines garble the words, move a phrase, and each put the same markup in places of their own."""
    own = garble(words, 0.15, chance)
    if chance.random() < 0.4:
        at = chance.randrange(len(own))
        moved, own = own[at : at + 2], own[:at] + own[at + 2 :]
        at = chance.randint(0, len(own))
        own[at:at] = moved
    for atom in atoms:
        own.insert(min(len(own), 3 + chance.randrange(3)), atom)
    first, end = 0, len(own)
    for opener, closer in wrappers:
        first, end = first + chance.randint(0, (end - first) // 3), end - chance.randint(0, (end - first) // 3)
        own[first:end] = [opener, *own[first:end], closer]
        first, end = first + 1, end + 1
    return " ".join(own) + ".\nEnd."


@settings(max_examples=300)
@given(
    st.integers(0, 10**6),
    st.integers(3, 7),
    st.lists(st.sampled_from(WRAPPERS), max_size=2, unique_by=lambda pair: pair[0] in '“"' or pair),
    st.lists(st.sampled_from(ATOMS), max_size=3),
    st.sampled_from(["best", "fast"]),
)
def test_every_candidate_meets_the_guarantees(seed, engines, wrappers, atoms, preset):
    chance = random.Random(seed)
    words = chance.choices(WORDS[:40], k=chance.randint(6, 18))
    outputs = {str(number): engine_text(words, wrappers, atoms, chance) for number in range(engines)}
    for decoder in DECODERS:
        (candidates,) = decoder.decode([Segment(outputs, options=Options(preset=preset))])
        for path in candidates.paths:
            assert not broken_guarantees(path.text, [outputs[name] for name in candidates.engines])


@example("\u200b", 3)
@example("\ufeff \u200b", 2)
@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=60), st.integers(1, 5))
def test_identical_inputs_come_back_byte_for_byte(text, engines):
    assert combine([text] * engines).text == text


@given(st.lists(st.text("abAB .,()<>/\"'{}%s\n", max_size=25), min_size=1, max_size=6), st.randoms())
def test_the_order_of_the_engines_changes_nothing(outputs, chance):
    assert combine(outputs).text == combine(chance.sample(outputs, len(outputs))).text


@pytest.mark.parametrize("profile", RECKLESS)
def test_what_each_engine_says_in_its_own_words_and_place_is_said_once(profile):
    outputs = [
        "Twice the keeper rang the great bell before the ships came home.",
        "The keeper rang the great bell repeatedly before the ships came home.",
        "The keeper rang the great bell before the ships came home again.",
    ]
    text = Combiner(profile).combine(outputs).text.lower()
    assert sum(word in text for word in ("twice", "repeatedly", "again")) == 1


@pytest.mark.parametrize("profile", RECKLESS)
def test_a_negation_survives_a_split_vote(profile):
    outputs = [
        "No guests may use the roof garden.",
        "Guests may not use the roof garden.",
        "Guests may never use the roof garden.",
    ]
    assert Combiner(profile).combine(outputs).text in outputs


def test_forms_of_address_are_not_mixed():
    outputs = [
        "Bitte öffnen Sie das Fenster. Danach kommt der Code per Post. Ihr Konto bleibt aktiv.",
        "Bitte öffne du das Fenster. Danach kommt der Code per Post. Dein Konto bleibt aktiv.",
        "Bitte öffnen Sie das Fenster. Danach kommt der Code per Post. Ihr Zugang ist offen.",
        "Nun mach du das Fenster. Danach kommt der Code per Post. Dein Konto bleibt aktiv.",
    ]
    text = combine(outputs).text
    assert ("Sie" in text) == ("Ihr" in text)


def test_the_source_decides_the_markup():
    outputs = ["Hello there, friend.", "Hello there, friend.", "Hello {name}, friend."]
    assert combine(outputs, "Hallo {name}, Freund.").text == outputs[2]
    assert combine(outputs).text == outputs[0]


def test_markup_that_no_engine_kept_is_marked():
    result = combine(["Hello there.", "Hi there.", "Hello <b>you."], "Hallo <b>{name}</b>.")
    assert (result.text, result.status, result.degraded) == ("Hello there.", "degraded", ("markup",))


def test_a_plural_block_comes_whole_from_one_engine():
    blocks = [
        f"{{n, plural, one {{# {one}}} other {{# {many}}}}}"
        for one, many in [("boat", "ships"), ("ship", "boats"), ("boat", "boats!")]
    ]
    result = combine(
        [f"We saw {block} today." for block in blocks], "Wir sahen {n, plural, one {# Boot} other {# Boote}}."
    )
    assert result.status == "ok"
    assert result.text[7:-7] in blocks


def test_a_users_pattern_stays_whole():
    outputs = [
        "Quote [[red fox hat]] now.",
        "Quote [[big fox cap]] now.",
        "Quote [[big fox hat]] soon.",
        "Say [[red fox cap]] now.",
    ]
    result = combine(outputs, protect=[r"\[\[.*?\]\]"])
    assert result.words[1].text in {output[output.index("[") : output.rindex("]") + 1] for output in outputs}
    with pytest.raises(SyscombError, match="no regular expression"):
        combine(outputs, protect=["("])


PARAGRAPHS = [
    "Dr. Lund opened the new lock at dawn. Barges  queued for miles and miles.",
    "Dr. Lund opened the old lock at dawn. Barges waited for hours.",
    "Dr. Lund closed the new lock at dusk. Barges waited for hours.",
    "Dr. Lund opened the new lock at dawn. Boats waited for days.",
]


def test_modes_change_engine_only_where_they_may():
    assert combine(PARAGRAPHS, mode="select").text in PARAGRAPHS
    assert combine(PARAGRAPHS, mode="sentence").text == "Dr. Lund opened the new lock at dawn. Barges waited for hours."
    one_sentence = [text.replace("n. B", "n and b").replace("k. B", "k and b") for text in PARAGRAPHS]
    assert combine(one_sentence, mode="sentence").text in one_sentence
    assert combine(one_sentence, mode="word").text not in one_sentence
    assert combine(PARAGRAPHS[:2]).mode == "select"


@pytest.mark.parametrize("mode", ["word", "sentence", "select"])
@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"required": ["old lock"]}, lambda text: "old lock" in text),
        ({"required": ["boats"]}, lambda text: "Boats" in text),
        ({"forbidden": ["OPENED"]}, lambda text: "opened" not in text),
        ({"forbidden": ["ope"]}, lambda text: "opened" in text),
        ({"max_length": 60}, lambda text: len(text) <= 60),
    ],
)
def test_constraints_are_met_when_an_engine_meets_them(options, holds, mode):
    result = combine(PARAGRAPHS, mode=mode, **options)
    assert holds(result.text)
    assert result.status == "ok"


def test_constraints_that_no_engine_meets_are_reported():
    result = combine(PARAGRAPHS, required=["canal"], forbidden=["lock"], max_length=5)
    assert result.degraded == ("required_term", "forbidden_term", "max_length")
    assert result.text.startswith("Dr. Lund")


def test_a_dropped_engine_speaks_to_meet_a_constraint():
    profile = Profile(engines={"kept": Engine(), "dropped": Engine(agreement=(0, 0, 0, 0))})
    outputs = {"kept": "Moor at the pier.", "dropped": "Moor at the quay."}
    assert Combiner(profile).combine(outputs).missing == ("dropped",)
    assert Combiner(profile).combine(outputs, required=["quay"]).text == outputs["dropped"]
    assert Combiner(profile).combine(outputs | {"kept": ""}).text == outputs["dropped"]


def test_a_mix_keeps_the_content_of_the_most_trusted_engine():
    outputs = {
        "best": "Guests can borrow this lovely rowing boat from the lodge, and return it tomorow, if it stays dry.",
        "a": "Visitors can borrow this lovely boat from the lodge, and return it tomorrow, if it keeps dry.",
        "b": "Guests may borrow this lovely boat from the lodge, and return it tomorrow, if it stays fine.",
        "c": "Guests can hire this lovely boat from the lodge, and return it tomorrow, if it remains dry.",
    }
    by_majority = "Guests can borrow this lovely boat from the lodge, and return it tomorrow, if it stays dry."
    assert combine(outputs).text == by_majority
    profile = Profile(engines=dict.fromkeys("abc", Engine()) | {"best": Engine(agreement=(1.6,) * 4)})
    assert Combiner(profile).combine(outputs).text == outputs["best"].replace("tomorow", "tomorrow")


def test_votes_on_spacing_join_no_words():
    outputs = (
        ["We paid 12 ,500 in all."] * 2
        + ["We paid 12, 500 in all."] * 2
        + ["We paid 12, euros in all.", "We paid ten ,500 in all."]
    )
    assert "12,500" not in combine(outputs).text


@pytest.mark.parametrize("options", [{"mode": "sentence"}, {"max_length": 99}])
def test_text_that_is_not_respelled_keeps_its_quotation_marks_in_pairs(options):
    outputs = [
        '"Stay ashore today. Waves will rise high."',
        "“Keep inland now. Storms are coming soon.”",
        '"Stay ashore today. Gales blow hard."',
        "“Wait here please. Storms are coming soon.”",
    ]
    assert quotes_pair(combine(outputs, **options).text)


def test_a_sentence_comes_from_an_engine_that_may_hand_over():
    texts = [
        ("Is the gate shut?", rest)
        for rest in ("Kai called out aloud.", "Ola said it twice.", "Bo shouted down there.")
    ]
    texts += [
        (question, "The keeper asked at last.")
        for question in ("Is that door shut?", "Was the gate shut?", "Is the old gate shut?")
    ]
    for marks in product(['""', "“”"], repeat=len(texts)):
        outputs = [
            f"{opener}{question}{closer} {rest}"
            for (opener, closer), (question, rest) in zip(marks, texts, strict=True)
        ]
        assert quotes_pair(combine(outputs, mode="sentence").text)


def test_wordings_that_depend_on_each_other_come_from_one_engine():
    # "gebe" leads its slot and "hinzufügen" leads its own, but no engine has both.
    outputs = [
        "Dann gebe ich zwei Löffel Zucker hinzu.",
        "Dann gebe ich zwei Löffel Zucker dazu.",
        "Dann gebe ich zwei Löffel Zucker hinein.",
        "Dann werde ich zwei Löffel Zucker hinzufügen.",
        "Dann will ich zwei Löffel Zucker hinzufügen.",
    ]
    assert combine(outputs).text in outputs


def test_wordings_in_one_clause_are_mixed_if_an_engine_has_both():
    right = "The old ferry leaves the northern harbour every morning."
    outputs = [right.replace(*swap) for swap in [("old", "aged"), ("northern", "upper"), ("morning", "dawn")]]
    assert combine(outputs).text == right


def test_an_engine_with_only_part_of_a_wording_proves_nothing():
    outputs = [
        *(f"Dann gebe ich zwei Löffel Zucker {particle}." for particle in ("hinzu", "dazu", "hinein")),
        "Jetzt werde ich zwei Löffel Zucker hinzufügen.",
        "Dann gebe und werde ich zwei Löffel Zucker hinzufügen.",
    ]
    assert combine(outputs).text in outputs
