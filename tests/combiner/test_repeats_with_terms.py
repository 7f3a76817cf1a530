"""Segments with one source share a text only if they ask for the same terms."""

import pytest

from syscomb import Combiner, Options, Segment

QUAY, PIER = "Wait at the quay.", "Wait at the pier."


def segment(majority, minority, **terms):
    return Segment(
        {"a": majority, "b": majority, "c": minority}, "Warte am Kai.", options=Options(document="d", **terms)
    )


@pytest.mark.parametrize(
    ("terms", "last"),
    [
        ({}, QUAY),
        ({"required": ["pier"]}, PIER),
        ({"forbidden": ["quay"]}, PIER),
        ({"glossary": {"Kai": "pier"}}, PIER),
    ],
)
def test_a_repeat_with_terms_of_its_own_keeps_its_text(terms, last):
    segments = [segment(QUAY, PIER), segment(QUAY, PIER), segment(PIER, QUAY, **terms)]
    assert [result.text for result in Combiner().combine_all(segments)] == [QUAY, QUAY, last]
