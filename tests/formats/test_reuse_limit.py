"""A translation from elsewhere in the file is reused only where it fits."""

import pytest

from support.catalogues import save, translated

XLIFF = """<xliff version="1.2"><file original="a" source-language="en" target-language="de"><body>
<trans-unit id="menu"><source>Settings</source><target>Einstellungen</target></trans-unit>
<trans-unit id="tab" maxwidth="{limit}" size-unit="char"><source>Settings</source></trans-unit>
</body></file></xliff>"""


@pytest.mark.parametrize(("limit", "counts"), [(13, (2, 0)), (12, (1, 1))])
def test_a_translation_over_the_units_limit_is_asked_for_anew(tmp_path, limit, counts):
    written = translated(save(tmp_path, "de.xlf", XLIFF.format(limit=limit)), engine=lambda _: "Optionen")
    assert (written.count(b"Einstellungen"), written.count(b"Optionen")) == counts
