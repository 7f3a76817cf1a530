import pytest

from syscomb.formats.catalogues.plurals import NumberSample, cldr_forms, plan_form


def asked_texts(singular, plural, language):
    forms = cldr_forms(language)
    plans = [plan_form(singular, plural, numbers, len(forms)) for numbers in forms.values()]
    return [sample.ask(source) if sample.trusted else None for source, sample in plans]


@pytest.mark.parametrize(
    ("singular", "plural", "language", "wanted"),
    [
        ("One file", "%d files", "de", ["One file", "2 files"]),
        ("One file", "%d files", "ru", ["21 files", "2 files", "5 files", "1.5 files"]),
        ("One file", "%d files", "fr", ["0 files", "1000000 files", "2 files"]),
        ("%d file", "%d files", "fr-CA", ["1 file", "1000000 files", "2 files"]),
        ("%d file", "%d files", "ar", ["0 files", "1 file", "2 files", "3 files", "11 files", "100 files"]),
        ("%d file in 2 days", "%d files in 2 days", "ja", ["3 files in 2 days"]),
        ("%2$s has %1$d file", "%2$s has %1$d files", "ja", ["%2$s has 2 files"]),
        ("Max %(a)d byte, not %(b)d", "Max %(a)d bytes, not %(b)d", "ja", ["Max 2 bytes, not %(b)d"]),
        ("%(count)s %(name)s was", "%(count)s %(name)s were", "ja", ["2 %(name)s were"]),
        ("{0} file", "{0} files", "ja", ["2 files"]),
        ("Error in %(field)s", "Errors in %(field)s", "pl", ["Error in %(field)s", None, None, None]),
        ("%d of %d file", "%d of %d files", "pl", ["%d of %d file", None, None, None]),
    ],
)
def test_each_form_is_asked_with_a_number_that_takes_it(singular, plural, language, wanted):
    assert asked_texts(singular, plural, language) == wanted


@pytest.mark.parametrize(
    ("number", "answer", "wanted"),
    [
        ("2", "%2$s: 2 Dateien, 12 Ordner", "%2$s: %d Dateien, 12 Ordner"),
        ("2", "２個のファイル", "%d個のファイル"),
        ("1000000", "1\u202f000\u202f000 de fichiers", "%d de fichiers"),
        ("1.5", "1,5 файла", "%d файла"),
        ("2", "2 von 2", "2 von 2"),
    ],
)
def test_the_number_gives_way_to_the_placeholder_only_if_it_is_certain(number, answer, wanted):
    assert NumberSample("%d", number).restore("%d files", answer) == wanted
