"""What most engines say is in the result, and mixing makes no error that no engine made."""

import unicodedata
from itertools import permutations

import pytest

from syscomb import Combiner, Hypothesis, combine
from syscomb.core.profile import Engine, Profile, Weights
from syscomb.text.languages import LANGUAGE_CODES, language

WAYS = [{}, {"preset": "fast"}, {"mode": "select"}, {"mode": "sentence"}]
SERBIAN = str.maketrans("БЧЛДМабвгдђежијклмнопрстцчу", "BČLDMabvgdđežijklmnoprstcču")
CHINESE = str.maketrans("这点迟条误码头关闭湾门张", "這點遲條誤碼頭關閉灣門張")
TERSE = Combiner(Profile(weights=Weights(words=-4)))  # as a stored profile may be


def results(outputs, source=None, **options):
    return {
        combiner(order, source, **way, **options).text
        for order in list(permutations(outputs))[::3][:8]
        for way in WAYS
        for combiner in (combine, TERSE.combine)
    }


@pytest.mark.parametrize(
    ("frame", "wrong", "right"),
    [
        ("The medicine {} for children.", "is safe", ["is not safe", "isn't safe", "is unsafe"]),
        ("The medicine {} for children.", "is not safe", ["is safe", "is harmless"]),
        ("Die Brücke ist {}.", "passierbar", ["nicht passierbar", "unpassierbar"]),
        ("Le pont {} aux camions.", "est ouvert", ["n'est pas ouvert", "n'est plus ouvert"]),
        ("Мост {} для грузовиков.", "открыт", ["не открыт", "не доступен"]),
        ("这座桥{}通行。", "可以", ["不可以", "无法"]),
        ("The courier {}the parcel in the morning.", "", ["brought ", "delivered "]),
        ("Zij kocht een {}fiets voor haar zoon.", "", ["goedkope ", "voordelige "]),
        ("The ferry takes {}cars across.", "", ["12 ", "twelve "]),
        ("Le billet coûte {} euros.", "1 600", ["1\u00a0500", "1\u202f500"]),
        ("船票是{}元。", "13", ["12", "１２"]),
        ("Le {} ouvre à midi.", "bar", ["café", unicodedata.normalize("NFD", "café")]),
    ],
)
def test_the_majority_wins_in_whatever_wording(frame, wrong, right):
    assert results([frame.format(each) for each in (wrong, *right)]) <= {frame.format(each) for each in right}


@pytest.mark.parametrize("code", LANGUAGE_CODES)
def test_each_languages_negations_vote_together(code):
    """The texts share too little for the vote on content to see the loss."""
    negations, frames = language(code).negations, ["Bako {} ritu somal.", "Venak dulo {} pirsa telom.", "Gosi {} kemu."]
    outputs = [frame.format(word) for frame, word in zip(frames[:2], (negations[0], negations[-1]), strict=True)]
    assert results([*outputs, "Gosi kemu dulo."], target_lang=code) <= set(outputs)


@pytest.mark.parametrize("code", [code for code in LANGUAGE_CODES if language(code).familiar and language(code).polite])
def test_each_languages_forms_of_address_are_kept_apart(code):
    familiar, polite = max(language(code).familiar[:2], key=len), language(code).polite[0]
    outputs = [f"Bako {familiar} ritu pelo. {rest}" for rest in ("Venak dulo.", "Pirsa telom.", "Gosi kemu.")]
    outputs += [f"{start} {polite} ritu pelo. Somal {polite} tavi." for start in ("Lemu", "Dorin", "Kasp")]
    mixed = f"Bako {familiar} ritu pelo. Somal {polite} tavi."
    assert combine(outputs, target_lang="tlh").text == mixed
    assert combine(outputs, target_lang=code).text != mixed


@pytest.mark.parametrize("mode", ["select", "sentence", "word"])
@pytest.mark.parametrize(("most", "one"), [("5 mW", "5 MW"), ("5 MW", "5 mW")])
def test_case_is_voted_on_in_every_mode(mode, most, one):
    for order in permutations([most, most, one]):
        assert most in combine([f"It draws {each} at rest." for each in order], mode=mode).text


@pytest.mark.parametrize(
    ("firsts", "seconds", "other_way"),
    [
        (["Брод касни", "Чамац стоји", "Лађа чека"], ["Лука не ради", "Док не прима", "Мол не важи"], SERBIAN),
        (["这艘船晚点了", "这只艇迟到了", "这条舟延误了"], ["码头关闭", "港湾关门", "渡口关张"], CHINESE),
        (
            ["Fares rose by 1.5 euros", "Prices grew by several dollars", "Tickets gained a few pounds"],
            ["Tolls fell by 2.5 cents", "Fees sank by several dollars", "Dues lost a few pounds"],
            {ord("."): ","},
        ),
    ],
)
def test_a_result_has_one_script_and_one_way_of_writing_numbers(firsts, seconds, other_way):
    """The engines that write one way agree on the first sentence, and the others on the second."""
    frame = "{}. Nokia Lumia Pro. {}."
    one_way = [frame.format(firsts[0], second) for second in seconds[1:]]
    others = [frame.format(first.translate(other_way), seconds[0].translate(other_way)) for first in firsts[1:]]
    assert frame.format(firsts[0], seconds[0].translate(other_way)) not in results(one_way + others)


def test_a_word_keeps_its_meaning_where_another_language_lists_it():
    frame = "Tourists {}in the old town every summer."
    assert frame.format("") not in results([frame.format(each) for each in ("", "pour ", "die ")])


def test_a_trusted_engines_word_goes_only_with_another_engines_whole_text():
    """The guard judges mixes. A whole text is held to the vote alone, where this word has a minority."""
    plain = "Guests can borrow this boat from the lodge."
    outputs = dict.fromkeys("abc", plain) | {"best": "Guests can borrow this rowing boat from the lodge."}
    engines = dict.fromkeys("abc", Engine())
    assert Combiner(Profile(engines=engines | {"best": Engine(agreement=(1.6,) * 4)})).combine(outputs).text == plain
    assert Combiner(Profile(engines=engines | {"best": Engine(agreement=(4,) * 4)})).combine(outputs).text != plain


SOUND = "The harbour opens at dawn, and the first ferry leaves an hour later."


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (" ", "blank"),
        ([Hypothesis("")], "blank"),
        (SOUND + " an hour later" * 6, "loop"),
        ("The harbour opens", "too_short"),
        (f"{SOUND} {' '.join(f'word{letter}' for letter in 'abcdefghijklmnopqrstuvwxyz')}", "too_long"),
        ("Bako ritu somal venak dulo pirsa telom gosi kemu lemu dorin kasp tavi.", "unlike_others"),
        (f"Here is your translation: {SOUND}", "chatter"),
        (SOUND.replace("dawn", "<unk>"), "debris"),
    ],
)
def test_an_engine_that_is_set_aside_has_a_reason(output, reason):
    result = combine(dict.fromkeys("abc", SOUND) | {"odd": output})
    assert (result.text, result.missing, result.set_aside) == (SOUND, ("odd",), {"odd": reason})


def test_a_dropped_engine_and_a_blank_source_are_reasons_too():
    profile = Profile(engines={"kept": Engine(), "dropped": Engine(agreement=(0, 0, 0, 0))})
    assert Combiner(profile).combine({"kept": SOUND, "dropped": SOUND}).set_aside == {"dropped": "no_weight"}
    assert combine({"a": SOUND}, " ").set_aside == {"a": "nothing_to_translate"}


def test_an_engine_past_the_limit_has_a_reason():
    assert combine({f"e{number:02}": SOUND for number in range(65)}).set_aside == {"e64": "too_many"}


def test_the_checks_come_before_the_requests_terms():
    result = combine(["Moor at <unk> quay 7.", "Moor at pier 7."], "Anlegen an Kai 7.", required=["quay"])
    assert (result.text, result.degraded) == ("Moor at pier 7.", ("required_term",))


def test_free_mixing_keeps_the_checks_the_markup_and_identical_inputs():
    free = Combiner(Profile(mixing="free", weights=Weights(words=-4, unseen_2=0)))
    assert free.combine([SOUND] * 3).text == SOUND
    assert free.combine(["Pier <unk> is shut."] * 2 + ["Pier B is shut."]).text == "Pier B is shut."
    tagged = ["<b>Pier</b> B is shut.", "Pier <b>B</b> is shut.", "Pier B is <b>shut</b>."]
    assert free.combine(tagged).text in tagged


@pytest.mark.parametrize(
    ("source", "lone", "others"),
    [
        ("Ich prüfe das.", "I will look into this.", ["I'll check that.", "I'll check that now.", "I check that."]),
        (
            "Eher ein Floß als ein Boot? Es trägt zwei Autos und zwölf Fahrgäste über den Fluss.",
            "More raft than ship? It carries two cars and twelve passengers across the river.",
            ["It carries two cars and twelve passengers across the river."] * 2,
        ),
        (
            "darum dachte ich mir, dass ich etwas Nettes schicke",
            "so I thought I would send something nice",
            ["That is why I thought that I would send something nice."] * 2,
        ),
        (
            "Karten gibt es auf der Seite des Vereins.",
            "Tickets are sold on the site of Club Náutico de Cádiz.",
            ["Tickets are sold on the site of the sailing society."] * 2,
        ),
    ],
)
def test_a_sound_engine_is_not_set_aside_for_being_alone(source, lone, others):
    assert "1" in combine([lone, *others], source).engines


def test_a_word_that_one_twin_adds_loses_though_a_third_engine_has_other_words_there():
    frame = "The council has {}reported many delays on the northern line this year."
    outputs = [
        frame.format("happily "),
        frame.format(""),
        "The council has now reported many delays up north this year.",
    ]
    assert outputs[0] not in results(outputs)
