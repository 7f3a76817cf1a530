import pytest

from support.toy_corpus import parsed
from syscomb.core.errors import SyscombError
from syscomb.smt.source.datelines import cut_dateline
from syscomb.smt.source.names import as_person, as_place
from syscomb.smt.source.numbers import translate_number
from syscomb.smt.source.offers import prepare
from syscomb.smt.source.parses import Parse, format_conllu, read_conllu, split_at_spaces
from syscomb.smt.source.pieces import Splitter, WordCounts
from syscomb.smt.source.reorder_rules import reorder


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("3.5万", "35,000"),
        ("1.25亿", "125 million"),
        ("40万亿", "40 trillion"),
        ("两千零八", "2,008"),
        ("三万五", "35,000"),
        ("一亿三千万", "130 million"),
        ("十二", "12"),
        ("300多万", "more than 3 million"),
        ("1,200余", "more than 1,200"),
        ("百分之二十五", "25%"),
        ("第十二", "12th"),
        ("第23", "23rd"),
        ("2031年3月9日", "March 9, 2031"),
        ("二〇〇八年八月", "August 2008"),
        ("十月一号", "October 1"),
        ("1999年", "1999"),
        ("21日", "21st"),
        ("下午3点半", "3:30 p.m."),
        ("晚上12点", "12:00 a.m."),
        ("18时5分许", "about 18:05"),
        *((text, None) for text in ("13月", "2月32日", "25点", "一", "三四", "42", "万一", "第1.5", "")),
    ],
)
def test_numbers_dates_and_times(chinese, english):
    assert next(iter(translate_number(chinese)), None) == english


def test_names():
    assert [as_person(name) for name in ("王小安", "曾明", "欧阳雪", "桌子", "王")] == [
        *("Wang Xiao'an", "Zeng Ming", "Ouyang Xue", None, None)
    ]
    assert as_place("青田县") == ["Qingtian County", "Qingtian"]
    assert as_place("陕西省")[0] == "Shaanxi Province"


@pytest.mark.parametrize(
    ("text", "english", "rest"),
    [
        ("新华社 拉萨 3月 5日 电 大雪 停 了", "Lhasa, March 5 (Xinhua)", "大雪 停 了"),
        ("中新网 12月 1日 电据 报道", "December 1 (China News Service)", "据 报道"),
        (
            "新华社 巴黎 ３月 ５日 电 （ 记者 李明 王小安 ） 雪",
            "<巴黎>, March 5 (Xinhua, reporters Li Ming and Wang Xiao'an)",
            "雪",
        ),
        ("本报 讯 ( 记者 陈雪 ) 今天", "(reporter Chen Xue)", "今天"),
        ("路透社 香港 十月 二日 电", "Hong Kong, October 2 (Reuters)", ""),
    ],
)
def test_datelines(text, english, rest):
    dateline, sentence = cut_dateline(split_at_spaces(text))
    assert (dateline.english(lambda name: f"<{name}>"), " ".join(sentence.words)) == (english, rest)


@pytest.mark.parametrize(
    "text", ["国家电网 3月 5日 电力 恢复", "新华社 3月 5日 报道", "新华社 13月 5日 电", "他 说 ： 新华社 3月 5日 电"]
)
def test_not_datelines(text):
    assert cut_dateline(split_at_spaces(text)) == (None, split_at_spaces(text))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "他/PN/4/nsubj 昨天/NT/4/nmod:tmod 在/P/3/case 家/NN/4/nmod:prep 看/VV/-1/ROOT 书/NN/4/dobj 。/PU/4/punct",
            "他 看 书 在 家 昨天 。",
        ),
        ("昨天/NT/3/nmod:tmod ,/PU/3/punct 他/PN/3/nsubj 来/VV/-1/ROOT", "昨天 , 他 来"),
        ("他/PN/1/nsubj 买/VV/4/acl 的/DEC/1/mark 新/JJ/4/amod 书/NN/-1/ROOT", "新 书 的 他 买"),
        ("他/PN/2/nmod:assmod 的/DEG/0/case 书/NN/-1/ROOT", "他 的 书"),
        ("在/P/1/case 桌子/NN/3/nmod:prep 上/LC/1/case 写/VV/-1/ROOT", "写 在 上 桌子"),
    ],
)
def test_reordering_rules(sentence, expected):
    assert " ".join(parsed(sentence).permuted(reorder(parsed(sentence))).words) == expected


def test_rare_words_are_cut_and_the_parse_follows():
    splitter = Splitter(WordCounts({"大学": 9, "图书": 9, "大学图书馆": 1}), min_count=3)
    sentence = splitter.split(parsed("大学图书馆/NN/1/nsubj 开/VV/-1/ROOT ２０２０年/NT/1/dep"))
    assert sentence.words == ("大学", "图书", "馆", "开", "2020", "年")
    assert sentence.parses[0].heads == (2, 2, 3, -1, 5, 3)
    assert splitter.pieces("好👩\u200d🔧") == ("好", "👩\u200d🔧")


@pytest.mark.parametrize(
    ("text", "words", "offered"),
    [
        ("涨 2 . 22 %", "涨 2.22 %", ["2.22"]),
        ("有 7. 26亿 人", "有 7.26亿 人", ["726 million"]),
        ("50 多万 人", "50多万 人", ["more than 500,000", "over 500,000"]),
        ("3 , 4", "3 , 4", ["3", "4"]),
    ],
)
def test_a_number_that_the_segmenter_scattered_is_one_word(text, words, offered):
    source = prepare(split_at_spaces(text), Splitter(WordCounts({}), 3), {}, with_rules=True)
    assert " ".join(source.sentence.words) == words
    assert [" ".join(offer.words) for offer in source.offers] == offered


def test_joined_words_keep_the_highest_place_in_the_parse():
    joined = parsed("a/X/1/one b/X/3/two c/X/3/three d/X/-1/ROOT e/X/0/four").joined(0, 2)
    assert joined == parsed("ab/X/2/two c/X/2/three d/X/-1/ROOT e/X/0/four")


def test_conllu_keeps_several_parses_and_blank_sentences(tmp_path):
    sentence = parsed("他/PN/1/nsubj 来/VV/-1/ROOT")
    sentences = [
        sentence._replace(parses=(*sentence.parses, Parse((-1, 0), ("ROOT", "dep"), -2.5))),
        split_at_spaces(""),
        sentence,
    ]
    (tmp_path / "a.conllu").write_text("".join(format_conllu(sentences)), "utf-8")
    assert list(read_conllu(tmp_path / "a.conllu")) == sentences


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1 a _ _ _ _ 2 x _ _", "2 b _ _ _ _ 1 x _ _"], "do not form a tree"),
        (["1 a _ _ _ _ 3 x _ _"], "do not form a tree"),
        (["1 a _ _ _ _ 0 x _ _", "1 b _ _ _ _ 0 x _ _"], "line 2: expected word 2"),
        (["# sent_id = 1\r1 a _ _ _ _ 0 x _ _"], "carriage returns"),
        (["plain text"], "line 1 is not CoNLL-U"),
    ],
)
def test_faulty_conllu(tmp_path, rows, cause):
    (tmp_path / "a.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    with pytest.raises(SyscombError, match=cause):
        list(read_conllu(tmp_path / "a.conllu"))
