import pytest

import syscomb
from support.catalogues import results_of, run, save
from syscomb import Combiner, Options, Segment, SyscombError
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.text.quotes import quote_styles, requoted


def segment(source, majority, minority=None, **options):
    outputs = {"a": majority, "b": majority, "c": minority or majority}
    return Segment(outputs, source, options=Options(**{"document": "d"} | options))


def texts(segments):
    return [result.text for result in Combiner().combine_all(segments)]


# Two segments that settle a style, and one in which only a minority keeps to it.
DOCUMENTS = {
    "address": [
        ("Can you see the boat?", "Kannst du das Boot sehen?"),
        ("Bring your coat.", "Bring deinen Mantel mit."),
        ("Then you may swim.", "Dann dürfen Sie schwimmen.", "Dann darfst du schwimmen."),
    ],
    "address avoided": [
        ("Can you see the boat?", "Können Sie das Boot sehen?"),
        ("Bring your coat.", "Bringen Sie Ihren Mantel mit."),
        ("You get algae here.", "Hier bekommst du viele Algen.", "Hier bekommt man viele Algen."),
    ],
    "address in verbs": [
        ("The ship is coming.", "船が来ます。"),
        ("It was cold.", "寒かったですね。"),
        ("The sea is calm.", "海は静かだ。", "海は静かです。"),
    ],
    "script": [
        ("The ship has come.", "這艘船來了。"),
        ("We are at the door.", "我們在門口。"),
        ("The wind is strong.", "这里的风很大。", "這裡的風很大。"),
    ],
    "alphabet": [
        ("The ship is already in the port.", "Брод је већ у луци."),
        ("We are going home, and it is late.", "Идемо кући, а касно је."),
        ("The wind is strong today.", "Vetar je jak danas.", "Ветар је јак данас."),
    ],
    "quotes": [
        ('He said "wait".', "Er sagte „warte“."),
        ('It is called "Gull".', "Es heißt „Möwe“."),
        ('She shouted "now".', 'Sie rief "jetzt".', "Sie rief „jetzt“."),
    ],
    "a name": [
        ("Мы видели Юрия в порту.", "We saw Yuri at the port."),
        ("Лодка ждёт Юрия.", "The boat is waiting for Yuri."),
        ("Спроси Юрия о погоде.", "Ask Iouri about the weather.", "Ask Yuri about the weather."),
    ],
    "a term": [
        ("The valve is open.", "Das Ventil ist offen."),
        ("Clean both valves daily.", "Beide Ventile täglich reinigen."),
        ("The valve leaks since Monday.", "Die Klappe leckt seit Montag.", "Das Ventil leckt seit Montag."),
    ],
}


@pytest.mark.parametrize("rows", DOCUMENTS.values(), ids=DOCUMENTS)
def test_a_segment_follows_its_document_where_an_engine_allows_it(rows):
    *others, (source, majority, minority) = rows
    assert texts(segment(*row) for row in rows) == [row[-1] for row in rows]
    assert texts([*(segment(*row) for row in others), segment(source, majority)])[-1] == majority
    assert texts([*(segment(*row) for row in others), segment(*rows[-1], document="other")])[-1] == majority
    assert texts(segment(*row, document=None) for row in rows)[-1] == majority
    assert syscomb.combine([majority, majority, minority], source, document="d").text == majority


def test_the_style_that_all_can_follow_wins_over_the_commoner():
    rows = [
        ("Will you wait here today?", "Warten Sie heute hier?", "Wartest du heute hier?"),
        ("Are you coming along tomorrow?", "Kommen Sie morgen mit?", "Kommst du morgen mit?"),
        ("Do you see it?", "Siehst du es?"),
    ]
    assert texts(segment(*row) for row in rows) == [row[-1] for row in rows]


def test_a_style_that_is_asked_for_wins():
    assert texts([segment(*DOCUMENTS["quotes"][-1], style=["polite", "„“"])]) == ["Sie rief „jetzt“."]
    with pytest.raises(SyscombError, match="no style 'formal'; choose from familiar polite"):
        Options(style=["formal"])


def test_the_translated_units_of_a_catalogue_set_its_style(tmp_path):
    (source, done), _, (other, majority, minority) = DOCUMENTS["address"]
    table = f"source,target,a,b,c\n{source},{done},,,\n{other},,{majority},{majority},{minority}\n"
    assert [result["text"] for result in results_of(save(tmp_path, "all.csv", table)).values()] == [minority]


@pytest.mark.parametrize(
    ("majority", "minority", "taken"),
    [
        ("Öffnen Sie Ihre Dateien", "Öffne deine Dateien", True),
        ("Öffnen Sie Ihre Dateien", "Öffne deine Dateien nicht", False),
        ("Öffnen Sie Ihre Dateien", "Hast du Hunger auf Brot", False),
    ],
)
def test_an_engine_that_is_unlike_the_others_is_heard_if_only_its_style_differs(majority, minority, taken):
    (result,) = Combiner().combine_all([segment("Open your files", majority, minority, style=["familiar"])])
    assert result.text == (minority if taken else majority)
    assert result.words[0].engines == (("c",) if taken else ("a", "b"))


def test_mixing_both_forms_is_no_style_to_follow():
    mixed = segment("Wait, you are late.", "Warte du, denn Sie sind spät.")
    last = segment("You know that you are here.", "Du weißt, dass du hier bist.", "Du weißt, dass Sie hier sind.")
    assert texts([mixed, mixed, last])[-1] == "Du weißt, dass du hier bist."


def test_a_source_with_both_forms_of_address_keeps_both():
    rows = [("Tu viens ?", "Kommst du?"), ("Tu pars ?", "Gehst du?"), ("Vous restez ?", "Bleiben Sie?", "Bleibst du?")]
    assert texts(segment(*row, source_lang="fr", target_lang="de") for row in rows)[-1] == "Bleiben Sie?"


def test_sie_at_the_start_of_a_sentence_is_no_address():
    rows = [*DOCUMENTS["address"][:2], ("They swim.", "Sie schwimmen dort.", "Du schwimmst dort.")]
    assert texts(segment(*row) for row in rows)[-1] == "Sie schwimmen dort."


def test_consistency_never_costs_a_term():
    *others, last = DOCUMENTS["a term"]
    assert texts([*(segment(*row) for row in others), segment(*last, glossary={"valve": "Klappe"})])[-1] == last[1]


def test_the_same_source_gets_the_same_text_unless_its_context_or_limit_differs():
    usual = [segment("Open", "Öffnen"), segment("Open", "Öffnen")]
    assert texts([*usual, segment("Open", "Offen")]) == ["Öffnen"] * 3
    assert texts([*usual, segment("Open", "Offen", context="state")])[-1] == "Offen"
    assert texts([*usual, segment("Open", "Auf", max_length=3)]) == ["Auf"] * 3
    assert texts([*usual, segment("Open", "Auf", max_length=2)]) == ["Öffnen", "Öffnen", "Auf"]


def test_a_document_is_settled_chunk_by_chunk():
    filler = [segment("One.", "Eins.", document=None)] * (CHUNK_SEGMENTS - 3)
    repeats = [segment("Open", text) for text in ("Auf", "Auf", "Offen", "Offen")]
    assert texts(filler + repeats)[-4:] == ["Auf", "Auf", "Auf", "Offen"]


def test_lines_are_documents_only_if_asked_and_catalogues_unless_asked(tmp_path):
    rows = DOCUMENTS["address"]
    columns = {"a": 1, "b": 1, "c": -1}
    lines = [save(tmp_path, f"{name}.txt", "".join(row[at] + "\n" for row in rows)) for name, at in columns.items()]
    table = save(tmp_path, "all.tsv", "a\tb\tc\n" + "".join(f"{row[1]}\t{row[1]}\t{row[-1]}\n" for row in rows))
    for arguments, wanted in [
        (lines, "Sie"),
        ([*lines, "--document", "d"], "du"),
        ([*lines, "--documents", save(tmp_path, "ids", "x\ny\ny\n")], "du"),
        ([table], "du"),
        ([table, "--document", ""], "Sie"),
    ]:
        assert wanted in results_of(*arguments)["3"]["text"]
    with pytest.raises(SyscombError, match="has only 1 lines"):
        run("combine", *lines, "--documents", save(tmp_path, "ids", "x\n"))


@pytest.mark.parametrize(
    ("text", "styles", "in_guillemets"),
    [
        ('<a href="x">5" wide</a>', None, None),
        ('Er sagte „ja" und "nein".', (), "Er sagte »ja« und »nein«."),
        ("ging er.“", ("„“",), "ging er.«"),
        ("他说“好”了", ("“”",), "他说»好«了"),
        ("Il dit « oui ».", ("«»",), None),
        ("«Он сказал „да“»", ("«»",), None),
    ],
)
def test_only_marks_that_can_be_exchanged_one_for_one_are(text, styles, in_guillemets):
    assert (quote_styles(text), requoted(text, "»«")) == (styles, in_guillemets)
