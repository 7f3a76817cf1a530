"""Files in which one engine's lines or cues are shifted or in another order."""

import random

import pytest

from syscomb.core.options import NO_OPTIONS
from syscomb.project.segments import read_input, read_segments

_CHANCE = random.Random(1)
SOURCE = [
    " ".join("".join(_CHANCE.choices("abcdefghij", k=5)) for _ in range(_CHANCE.randint(4, 25))) for _ in range(2500)
]
RIGHT = [line[::-1] for line in SOURCE]


def read(folder, source, **engines):
    """By engine, its texts as the combiner gets them."""
    for name, lines in {"source": source or [], **engines}.items():
        (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    paths = [str(folder / f"{name}.txt") for name in engines]
    segments = list(read_input(paths, source and folder / "source.txt", NO_OPTIONS, None).segments)
    assert [each.outputs["it"] for each in read_segments(paths)] == engines["it"]
    return {name: [each.outputs[name] for each in segments] for name in engines}


@pytest.mark.parametrize(
    "wrong",
    [
        [*RIGHT[:5], f"{RIGHT[5]} {RIGHT[6]}", *RIGHT[7:20], "", *RIGHT[20:40]],
        [*RIGHT[1:40], RIGHT[0]],
        [RIGHT[9], *RIGHT[1:9], RIGHT[0], *RIGHT[10:40]],
        RIGHT[::-1],
    ],
    ids=["merged", "rotated", "swapped", "reversed over several runs"],
)
@pytest.mark.parametrize("others", [1, 2])
def test_only_the_outputs_that_are_out_of_step_are_set_aside(tmp_path, caplog, wrong, others):
    right = RIGHT[: len(wrong)]
    texts = read(tmp_path, SOURCE[: len(wrong)], it=wrong, **dict.fromkeys("ab"[:others], right))
    assert texts["it"] == [own if own == its else "" for own, its in zip(wrong, right, strict=True)]
    assert texts["a"] == right and caplog.text.count("it is out of step") == len(caplog.records) == 1


def test_the_source_shows_when_the_majority_is_out_of_step(tmp_path):
    texts = read(tmp_path, SOURCE[:20], it=RIGHT[:20], a=RIGHT[1:21], b=RIGHT[1:21])
    assert texts == {"it": RIGHT[:20], "a": [""] * 20, "b": [""] * 20}


def test_two_files_with_no_source_are_only_said_to_differ(tmp_path, caplog):
    engines = {"it": RIGHT[:20], "a": RIGHT[1:21]}
    assert read(tmp_path, None, **engines) == engines and "nothing shows which is right" in caplog.text


def test_short_cues_that_came_early_lose_to_one_other_engine(tmp_path):
    source = ["The boat came in", "just before the storm.", "Nobody was hurt.", "We went home.", "It rained all night."]
    early = [
        "Das Boot kam kurz vor dem Sturm.",
        "Niemand wurde verletzt.",
        "Wir gingen heim.",
        "Es regnete die ganze Nacht.",
    ]
    right = [
        "Das Boot lief ein,",
        "kurz vor dem Sturm.",
        "Verletzt wurde niemand.",
        "Wir gingen nach Hause.",
        "Die ganze Nacht regnete es.",
    ]
    assert read(tmp_path, source, it=[*early, ""], a=right) == {"it": [""] * 5, "a": right}


def test_synonyms_that_cross_are_left_alone(tmp_path, caplog):
    engines = {"it": ["Datei löschen", "Eintrag entfernen"], "a": ["Eintrag entfernen", "Datei löschen"]}
    assert read(tmp_path, ["Delete item", "Remove item"], **engines) == engines and not caplog.records
