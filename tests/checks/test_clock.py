from support.checks import table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("de en", "Abfahrt um 19:40 Uhr.", "Departure at 7:40 a.m.", CERTAIN, "7:40 a.m"),
    ("en fr", "It leaves at 7 pm.", "Il part à 07h00.", CERTAIN, "07h00"),
    ("en de", "It leaves at 7 am.", "Er fährt um 19 Uhr.", CERTAIN, "19"),
    ("en zh", "It leaves at 7:40 p.m.", "上午7:40出发。", CERTAIN, "7:40"),
    ("en de", "It leaves at 7:30 in the evening.", "Er fährt um 7:30 Uhr morgens.", CERTAIN, "7:30"),
    ("ja en", "午後3時に始まります。", "It starts at 3 a.m.", CERTAIN, "3 a.m"),
    ("en es", "It opens at 9 p.m.", "Abre a las 9 de la mañana.", CERTAIN, "9"),
]
SOUND = [
    ("de en", "Abfahrt um 19:40 Uhr.", "Departure at 7:40 p.m."),
    ("de en", "Abfahrt um 7:40 Uhr.", "Departure at 7:40 p.m."),
    ("en zh", "It leaves at 7:40 p.m.", "下午07:40出发。"),
    ("en de", "Open 7 am to 7 pm.", "Geöffnet von 7 bis 19 Uhr."),
    ("en de", "It leaves at 7 pm on Monday.", "Er fährt um 7 am Montag."),
    ("en de", "It leaves at 12:30 a.m.", "Er fährt um 00:30 Uhr."),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("date", FAULTY, SOUND)
