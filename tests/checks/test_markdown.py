from support.checks import WHOLE, table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("en de", "It is *so* cold", "Es ist * so * kalt", CERTAIN, ""),
    ("- -", "It is _so_ cold", "Es ist so kalt", CERTAIN, ""),
    ("en de", "## Tides", "Gezeiten", CERTAIN, ""),
    ("en de", "> Row home", "Rudere heim", CERTAIN, ""),
    ("en de", "* Row\n* Sail", "Rudern\nSegeln", CERTAIN, ""),
    ("en de", "![Map](a.png)", "[Karte](a.png)", CERTAIN, ""),
    ("en de", "See [the map][a]", "Siehe [die Karte] [a]", CERTAIN, ""),
    ("en de", "- [ ] Row home", "Rudere heim", CERTAIN, ""),
    ("en de", "See the map[^1] below", "Siehe die Karte unten", CERTAIN, ""),
    ("en de", "[b]Row[/b] home", "[b]Rudere heim", CERTAIN, ""),
    ("en de", "| Boat | Size | Age |", "| Boot | Größe Alter |", CERTAIN, WHOLE),
    ("en de", "> [!NOTE]\n> It is late.", "> [!HINWEIS]\n> Es ist spät.", CERTAIN, ""),
]
SOUND = [
    ("zh en", "长*宽*高", "L*W*H"),
    ("en zh", "It is *so* cold", "天气*真*冷"),
    ("en de", "Take 5*3*2 and #tides", "Nimm 5 × 3 × 2 und #Gezeiten"),
    ("en de", "## Tides", "## Gezeiten"),
    ("en de", "| Boat | Size |", "| Boot | Größe |"),
    ("en de", "Tides | News | Home", "Gezeiten – Neues – Start"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("markup", FAULTY, SOUND)
