import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sacrebleu import corpus_bleu

from support.toy_corpus import make_pairs, parsed
from syscomb import Translator
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.project.segments import read_segments
from syscomb.smt.inputs import Inputs
from syscomb.smt.parts import Shelf
from syscomb.smt.ragged import Ragged
from syscomb.smt.recipes import RECIPES
from syscomb.smt.rescoring import _unmatched
from syscomb.smt.source.parses import read_conllu
from syscomb.smt.training import choose_recipes, open_shelf, train
from syscomb.smt.translator import load_translator

GOLDEN = Path(__file__).parents[1] / "golden"


def quiet(*_):
    pass


def syscomb(*arguments, text=""):
    command = [sys.executable, "-m", "syscomb", "engine", *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


def best(translator, *sources):
    return [found[0].text for found in translator.translate(sources)]


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_learns_the_words_their_order_and_their_case(trained, corpus, name):
    lists = list(load_translator(trained / name).translate_document(read_conllu(corpus / "test.conllu"), nbest=5))
    assert corpus_bleu([found[0].text for found in lists], [list(read_lines(corpus / "test.en"))]).score > 75
    for found in lists:
        assert len({text for text, _ in found}) == len(found) <= 5
        assert [score for _, score in found] == sorted((score for _, score in found), reverse=True)


@pytest.mark.parametrize("name", RECIPES)
def test_awkward_input(trained, name):
    translator = load_translator(trained / name)
    blank, unknown, copied, long = best(translator, " ", "龘", "学生 买 龘 iPad 。", "学生 买 书 。 " * 100)
    assert (blank, unknown) == ("", "")
    assert "iPad" in copied and "龘" not in copied
    assert long.count("books") == 100


def test_a_trained_engine_is_a_kind_of_connector(trained):
    with Translator({"ours": {"kind": "trained", "path": trained / "msr-phrase"}}) as translator:
        (segment,) = translator.ask_all(["学生 买 书 。"])
    assert segment.outputs == {"ours": best(load_translator(trained / "msr-phrase"), segment.source)[0]}


def test_a_long_line_without_spaces_is_cut_too(trained):
    [text] = best(load_translator(trained / "msr-phrase"), "学生买书。" * 2000)
    assert text.count("books") == 2000


def test_rules_and_datelines(trained):
    source = "新华社 巴黎 3月 5日 电 学生 买 3.5万 书 。"
    [with_dateline], [without] = (best(load_translator(trained / name), source) for name in ("msr-phrase", "nrc"))
    assert with_dateline.startswith("Paris, March 5 (Xinhua) ") and "buy 35,000 books" in with_dateline
    assert "(" not in without and "March 5" in without
    named = parsed("王小安/NR/1/nsubj 买/VV/-1/ROOT 书/NN/1/dobj 。/PU/1/punct")
    [found] = load_translator(trained / "msra-preorder").translate_document([named], nbest=5)
    assert "Wang Xiao'an buy books." in dict(found)


def test_rescoring_features(trained):
    engine = load_translator(trained / "nrc").engine
    sentence = parsed("学生/NN/1/nsubj 买/VV/-1/ROOT 书/NN/1/dobj 。/PU/1/punct")
    first, second = (
        dict(zip(engine.rescoring_weights, found.features[found.texts.index("students buy books.")], strict=True))
        for found in engine.translate([sentence, sentence], 5000)
    )
    assert second["cache-lm"] > first["cache-lm"]
    assert first["hmm-forward"] > first["ibm1-forward"]  # the words are in the source's order
    assert all(first[f"{kind}-posterior"] < 1e-5 for kind in ("word", "phrase", "length"))


def test_unmatched_marks():
    words = Ragged.of([[1, 5, 2], [1, 1, 5, 2], [3, 5], [3, 5, 3]])
    assert _unmatched(words, 1, 2).tolist() == [0, 1, 0, 0]
    assert _unmatched(words, 3, 3).tolist() == [0, 0, 1, 0]


def test_the_lexicon_has_the_translations(trained):
    header, *lines = read_lines(trained / "lexicon.tsv")
    entries = {(source, target): list(map(float, both)) for source, target, *both in map(str.split, lines)}
    assert header == "#syscomb-lexicon\t1"
    assert min(entries["苹果", "apples"]) > 0.5


def test_an_interrupted_training_goes_on_to_the_same_engine(inputs, trained, tmp_path):
    def interrupt(step, done, total):
        if step.startswith("Building parallel-lm"):
            raise KeyboardInterrupt

    recipes, steps = choose_recipes(["msr-phrase"]), set()
    with pytest.raises(KeyboardInterrupt):
        list(train(recipes, inputs, tmp_path, interrupt))
    list(train(recipes, inputs, tmp_path, lambda step, *_: steps.add(step)))
    assert "Tuning msr-phrase" in steps and "Building alignment-3" not in steps
    assert (tmp_path / "msr-phrase/engine.json").read_text() == (trained / "msr-phrase/engine.json").read_text()


def test_a_directory_takes_one_training_at_a_time_and_one_text(inputs, corpus, trained):
    with open_shelf(trained, inputs, quiet), pytest.raises(SyscombError, match="another training is running"):
        list(train(RECIPES, inputs, trained, quiet))
    other = Inputs(
        [corpus / "two.conllu"], [corpus / "two.en"], corpus / "dev.conllu", [corpus / "dev.en"], None, "none"
    )
    with pytest.raises(SyscombError, match="trained on other files"):
        list(train(RECIPES, other, trained, quiet))


@pytest.mark.parametrize(
    ("recipe", "parser", "edit", "cause"),
    [
        ("nrc", "none", lambda lines: lines[1:], "has 999 lines, but"),
        ("nrc", "none", lambda lines: [""] * len(lines), "no line has text in both"),
        ("nrc", "none", lambda lines: lines[:500] + lines[501:] + ["x"], "lines 501 to 1000 do not follow"),
        ("msr-treelet", "none", list, "has no parses, which msr-treelet needs"),
        ("nrc", "no_such_model", list, "spaCy"),
        ("moses", "none", list, "there is no recipe moses"),
    ],
)
def test_faulty_input_is_refused_before_any_work(corpus, tmp_path, recipe, parser, edit, cause):
    sentences, english = zip(*make_pairs(1000, 0), strict=True)
    source, target = tmp_path / "a.zh", tmp_path / "a.en"
    source.write_text("".join(" ".join(sentence.words) + "\n" for sentence in sentences), "utf-8")
    target.write_text("\n".join(edit(list(english))) + "\n")
    with pytest.raises(SyscombError, match=cause):
        given = Inputs([source], [target], corpus / "dev.zh", [corpus / "dev.en"], None, parser)
        list(train(choose_recipes([recipe]), given, tmp_path / "out", quiet))
    assert not (tmp_path / "out").exists()


def test_a_damaged_or_later_engine_is_named(trained, tmp_path):
    copy = shutil.copytree(trained, tmp_path / "copy")
    with pytest.raises(SyscombError, match=r"not a trained engine; name one of .*nrc"):
        load_translator(copy)
    (copy / "sri/engine.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(SyscombError, match="format version 2"):
        load_translator(copy / "sri")
    (Shelf(copy).folder / "phrases-3-wdhmm/keys.npy").write_bytes(b"")
    with pytest.raises(SyscombError, match=r"keys\.npy: is missing or damaged"):
        load_translator(copy / "msr-phrase")


def test_the_commands_give_text_and_lists_that_the_combiner_reads(corpus, tmp_path):
    files = {"source": "one.zh", "target": "one.en", "dev-source": "dev.zh", "dev-ref": "dev.en"}
    flags = [f"--{flag}={corpus / name}" for flag, name in files.items()]
    assert "msra-btg is ready" in syscomb("train", "msra-btg", *flags, "--parser=none", "-o", tmp_path).stderr
    translated = syscomb("translate", tmp_path / "msra-btg", text="学生 在 巴黎 买 书 。\n\n")
    assert translated.stdout == "Students buy books in Paris.\n\n"
    syscomb("translate", tmp_path / "msra-btg", corpus / "test.conllu", "--nbest=3", "-o", tmp_path / "lists.jsonl")
    assert [len(segment.outputs["msra-btg"]) for segment in read_segments([str(tmp_path / "lists.jsonl")])] == [3] * 20


@pytest.fixture(scope="module")
def first_format(tmp_path_factory):
    folder = tmp_path_factory.mktemp("golden")
    shutil.unpack_archive(GOLDEN / "engines-v1.tar.xz", folder, filter="data")
    return folder


@pytest.mark.parametrize("name", RECIPES)
def test_engines_of_the_first_format_still_translate(first_format, name):
    sentence = parsed("学生/NN/3/nsubj 在/P/2/case 巴黎/NR/3/nmod:prep 买/VV/-1/ROOT 书/NN/3/dobj 。/PU/3/punct")
    assert (
        next(load_translator(first_format / name).translate_document([sentence]))[0].text
        == "Students buy books in Paris."
    )
