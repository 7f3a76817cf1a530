from support.checks import table_tests
from syscomb.checks import CERTAIN, COSMETIC

FAULTY = [
    ("en de", "Open the door", "Tür öffnen (Open the door)", CERTAIN, "Open the door"),
    ("en de", "Open the door", "Open the door → Tür öffnen", CERTAIN, "Open the door"),
    ("en de", "Open the door", "Tür öffnen / Open the door", CERTAIN, "Open the door"),
    ("en ru", "Good morning", "Доброе утро (Dobroye utro)", CERTAIN, "(Dobroye utro)"),
    ("en zh", "Library", "图书馆（túshūguǎn）", CERTAIN, "（túshūguǎn）"),
    ("en de", "The ferry is late.", "Die Fähre hat Verspätung. [Gelächter]", CERTAIN, "[Gelächter]"),
    ("en de", "Library", "Bibliothek (Library)", COSMETIC, "Library"),
    ("en zh", "Hello there", "你好 - nǐ hǎo", CERTAIN, "nǐ hǎo"),
    ("en ja", "Library", "図書館（としょかん）", CERTAIN, "（としょかん）"),
]
SOUND = [
    ("ru zh", "Майкрософт", "微软 (Microsoft)"),
    ("en zh", "He met Smith", "他见到了史密斯（Smith）"),
    ("en de", "The ferry is late. (Laughter)", "Die Fähre hat Verspätung. (Gelächter)"),
    ("en de", "It is late. See the plan.", "Es ist spät. (Siehe Plan.)"),
    ("en ru", "World Health Organization", "Всемирная организация здравоохранения (WHO)"),
    ("en de", "Server", "Server-Name"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("debris", FAULTY, SOUND)
