"""A review sheet that a release wrote still opens."""

from pathlib import Path

from syscomb import Segment
from syscomb.project.tuning_sets import read_corpus, read_references

SHEET = Path(__file__).parents[1] / "golden" / "review-v1.xlsx"


def test_it_opens_as_engines_outputs():
    assert [(each.id, each.source, each.options.context, each.outputs) for each in read_corpus([str(SHEET)])] == [
        (key, source, context, dict(zip(["alder", "birch", "cedar"], texts, strict=True)))
        for key, source, context, *texts in [
            ("berth", "Liegeplatz 12 ist frei.", None, "Berth 21 is free.", "Berth 21 is vacant.", "Berth 21 is free."),
            ("open", "Öffnen", "A button", "Open", "Open", "Opening"),
            (
                "ferry",
                "Die Fähre legt um 7 Uhr ab.",
                None,
                "The ferry leaves at 7.",
                "The ferry departs at 7.",
                "The ferry leaves at 7.",
            ),
            ("007", "=Ebbe\nund Flut", None, "=Ebb\nand flow", "=Ebb\nand flow", ""),
        ]
    ]


def test_it_opens_as_references():
    segments = [Segment({}, id=key) for key in ("007", "ferry", "absent", "open", "berth")]
    referenced, references = read_references([SHEET], segments, None)
    assert {each.id: text for each, (text,) in zip(referenced, references.texts, strict=True)} == {
        "007": "=Ebb\nand flow",
        "ferry": "The ferry leaves at 7.",
        "open": "Open",
        "berth": "Berth 21 is free.",
    }
