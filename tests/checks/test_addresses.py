from support.checks import table_tests
from syscomb.checks import CERTAIN, LIKELY

FAULTY = [
    (
        "en de",
        "See https://example.org/tides now",
        "Siehe jetzt https://example.org/gezeiten",
        CERTAIN,
        "https://example.org/gezeiten",
    ),
    ("- -", "See https://example.org/a now", "Siehe jetzt https://example.org/ab", CERTAIN, "https://example.org/ab"),
    ("en fr", "Write to kim@example.org", "Écrivez à kim@exemple.org", CERTAIN, "kim@exemple.org"),
    ("en de", "Thanks, @pilot", "Danke, Lotse", CERTAIN, ""),
    ("en de", "Run `make all`", "Starte `mache alles`", CERTAIN, "`mache alles`"),
    ("en de", "See the map", "Siehe https://example.org/map", LIKELY, "https://example.org/map"),
    ("en de", "Edit /etc/boats/list.", "Bearbeite /etc/boote/liste.", CERTAIN, "/etc/boote/liste"),
    ("en de", "Edit ~/.config/boats now.", "Bearbeite es jetzt.", CERTAIN, ""),
    ("en de", "Run `git add <file>` now.", "Führe `git hinzu <file>` aus.", CERTAIN, "`git hinzu <file>`"),
    ("en de", "Call :func:`open` now.", "Rufe :func:`öffnen` auf.", CERTAIN, "`öffnen`"),
]
SOUND = [
    ("en de", "Use ``a`` or ``b``.", "Nutze ``a`` oder ``b``."),
    ("en zh", "See https://example.org/a/ now", "请看https://example.org/a/页面"),
    ("zh en", "请看https://example.org/a/页面", "See https://example.org/a/ now"),
    ("en de", "Tom &amp; Kim", "Tom und Kim"),
    ("en de", "See example.org/a", "Siehe https://example.org/a"),
    ("en zh", "Edit /etc/boats/list.", "编辑/etc/boats/list文件。"),
    ("en de", "Such as /about/boats/", "Etwa /info/boote/"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("address", FAULTY, SOUND)
