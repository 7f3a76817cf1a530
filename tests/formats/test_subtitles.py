import pytest

from support.catalogues import opened, run, save, translated
from syscomb import SyscombError
from syscomb.formats.subtitles.cues import broken_like


def cues(*texts, first=1):
    return "".join(
        f"{number}\n00:00:0{number + first - 1},000 --> 00:00:0{number + first - 1},900\n{text}\n\n"
        for number, text in enumerate(texts, 1)
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_engines_get_whole_sentences_and_the_layout_returns(tmp_path, line_end):
    content = cues("{\\an8}<i>The tide turns\nat six.</i>", "- Now?\n- Yes.").replace("\n", line_end)
    path = save(tmp_path, "a.srt", content)
    assert list(opened(path).texts().values()) == ["{\\an8}<i>The tide turns at six.</i>", "- Now?\n- Yes."]
    assert translated(path).decode() == cues("{\\an8}<i>THE TIDE TURNS\nAT SIX.</i>", "- NOW?\n- YES.").replace(
        "\n", line_end
    )


@pytest.mark.parametrize(
    ("original", "text", "wanted"),
    [
        ("Wait a little\nuntil it opens.", "请稍等一下，商店马上就开门。", "请稍等一下，\n商店马上就开门。"),
        ("I bought a computer\nat the station.", "我昨天在车站买了一台新电脑。", "我昨天在车站买了\n一台新电脑。"),
        (
            "I bought a\nnew computer.",
            "昨日駅で新しいコンピューターを買いました。",
            "昨日駅で新しい\nコンピューターを買いました。",
        ),
        (
            "Wait a little\nuntil it opens.",
            "店が開くまでちょっと待ってください。",
            "店が開くまでちょっと\n待ってください。",
        ),
        ("I bought a\ncomputer.", "ฉันซื้อคอมพิวเตอร์เครื่องใหม่", "ฉันซื้อคอมพิวเตอร์\nเครื่องใหม่"),
        ("- Now?\n- No.", "- 来る？- 今夜は無理。", "- 来る？\n- 今夜は無理。"),
        ("Low tide\nat six.", '<font color="red" size="3">Ebbe</font>', '<font color="red" size="3">Ebbe</font>'),
        ("- Now?\n- Yes, at six.", "- Jetzt gleich schon? - Ja.", "- Jetzt gleich schon?\n- Ja."),
        ("Tide", "Flut\n\n2 --> 3", "Flut\n2 → 3"),
    ],
)
def test_a_cue_is_broken_between_words_and_cannot_forge_another(original, text, wanted):
    assert broken_like(original, text) == wanted


def test_cues_are_matched_by_their_timing(tmp_path):
    short, whole = save(tmp_path, "a.srt", cues("Calm.", first=2)), cues("Low tide.", "Calm.")
    assert run("combine", short, save(tmp_path, "b.srt", whole), save(tmp_path, "c.srt", whole)).stdout == whole


def test_web_vtt_keeps_its_blocks_and_flags_by_a_note(tmp_path):
    head = "WEBVTT harbour\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE Check this.\n\n"
    cue = "first\n00:00:01.000 --> 00:00:02.000 align:left\n<v Ann>fish &amp; chips &lt; 3\n"
    path = save(tmp_path, "a.vtt", head + cue)
    assert list(opened(path).texts().values()) == ["<v Ann>fish & chips &lt; 3"]
    assert translated(path, marked=bool).decode() == head + "NOTE syscomb: number (7 is lacking)\n\n" + cue.replace(
        "fish", "FISH"
    ).replace("chips", "CHIPS")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", "Title\n\n" + cues("Calm."), "line 1 does not start an SRT cue"),
        ("a.srt", cues("Calm.") + "2\n00:02 --> 00:03\nLost.\n", "after number 1 has a damaged timing"),
        ("a.vtt", "WEBVTT\n\n00:01,000 --> 00:02,000\nLost.\n", "timing is damaged"),
        ("a.vtt", cues("Calm."), "does not start with WEBVTT"),
    ],
    ids=range(4),
)
def test_a_bad_file_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(SyscombError, match=cause):
        opened(save(tmp_path, name, content))


def test_space_at_the_ends_of_a_cues_lines_is_layout(tmp_path):
    path = save(tmp_path, "a.srt", cues("- Low \n tide. \n- Yes."))
    assert list(opened(path).texts().values()) == ["- Low tide.\n- Yes."]


def test_a_line_of_spaces_ends_a_cue_only_before_another(tmp_path):
    first, second = "00:01.000 --> 00:02.000\n \nlow tide", "b\n00:02.000 --> 00:03.000\ncalm\n \n"
    path = save(tmp_path, "a.vtt", f"WEBVTT\n\n{first}\n \n{second}")
    assert translated(path).decode() == f"WEBVTT\n\n{first.upper()}\n\n{second.replace('calm', 'CALM')}"


def test_long_runs_of_lines_are_read_and_written(tmp_path):
    path = save(tmp_path, "a.srt", cues("low\n" * 5000 + "\n" * 8000 + "stray"))
    assert translated(path).decode() == cues("LOW\n" * 5000 + "STRAY")
