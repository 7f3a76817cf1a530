from support.checks import table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("en nl", "Write to :name today.", "Schrijf vandaag naar :naam.", CERTAIN, ""),
    ("en fr", "Write to :name today.", "Écrivez à : name aujourd'hui.", CERTAIN, ""),
    ("en de", "Go to @:menu.home now.", "Gehe jetzt zu @:menu.start.", CERTAIN, ""),
]
SOUND = [
    ("en de", "The :attribute is wrong.", ":Attribute ist falsch."),
    ("en zh", "Write to :name today.", "今天写信给:name。"),
    ("en de", "Use MM[:ss] here.", "Nutze hier MM[:SS]."),
    ("en de", "Note:this is new.", "Hinweis: Das ist neu."),
    ("en de", "Well done :smile:", "Gut gemacht :lächeln:"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("markup", FAULTY, SOUND)
