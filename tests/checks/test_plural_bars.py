from support.checks import table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("en de", "one boat | {n} boats", "ein Boot, {n} Boote", CERTAIN, ""),
    ("en de", "There is one|There are many", "Es gibt eins oder viele", CERTAIN, ""),
]
SOUND = [
    ("en ru", "one boat | many boats", "одна лодка | две лодки | много лодок"),
    ("en de", "Prices | Harbour", "Preise – Hafen"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("message", FAULTY, SOUND)
