from support.checks import table_tests
from syscomb.checks import CERTAIN, COSMETIC

FAULTY = [
    ("en de", "Press <b>red</b> now.", "Jetzt Rot <b> </b> drücken.", CERTAIN, "<b>"),
    ("en de", "Press <1><i>red</i></1>.", "Rot drücken<1><i>.</i></1>", CERTAIN, "<i>"),
    ("en ru", "Pick the <b>red</b> plan.", "Выберите<b>красный</b> план.", CERTAIN, "<b>"),
    ("en de", "Pick <b>red</b> now.", "Wählen Sie <b>Rot</b>jetzt.", COSMETIC, "</b>"),
    ("en de", "Add up to {max} guests.", "{max}Fügen Sie bis zu Gäste hinzu.", CERTAIN, "{max}"),
    ("en de", "Add up to %d guests.", "Fügen Sie bis zu Gäste hinzu. %d", CERTAIN, "%d"),
    ("en de", "Read the <b>terms</b> first.", "<b>Lies zuerst die Bedingungen.</b>", CERTAIN, "<b>"),
    ("en de", "Pier<br>North gate", "Kai<br>, Nordtor", CERTAIN, "<br>,"),
    ("en de", "See [the terms](a.md).", "Siehe die Regeln [](a.md).", CERTAIN, "[]("),
    ("en fr", "Click <b>Save</b> to go on.", "Cliquez sur <b>Enregistrer</b>pour continuer.", CERTAIN, "</b>"),
]
SOUND = [
    ("en ru", "The <b>old red boat</b>", "<b>Старая красная лодка</b>"),
    ("en de", '<i class="x"></i> Save', '<i class="x"></i> Speichern'),
    ("en de", "For <b>{name}</b>", "Für <b>{name}</b>"),
    ("en zh", "Pick the <b>red</b> plan.", "选择<b>红色</b>方案。"),
    ("en de", "E<u>x</u>it", "Be<u>e</u>nden"),
    ("en de", "You have {n} guests.", "{n} Gäste sind da."),
    ("en ja", "Add up to {max} guests.", "{max}人までゲストを追加できます。"),
    ("en de", "You have {n} MB.", "{n}MB sind frei."),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("placement", FAULTY, SOUND)
