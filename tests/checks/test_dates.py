from support.checks import table_tests
from syscomb.checks import CERTAIN, LIKELY

FAULTY = [
    ("en de", "It opens on 3 March.", "Es öffnet am 3. Mai.", CERTAIN, "Mai"),
    ("en ru", "It opens on Monday.", "Откроется во вторник.", CERTAIN, "вторник"),
    ("zh en", "7月开业。", "It opens in June.", CERTAIN, "June"),
    ("en ja", "It opens on Monday.", "火曜日に開きます。", CERTAIN, "火曜日"),
    ("- en", "Es öffnet am Montag und ist dann voll.", "It opens on Friday and is then full.", CERTAIN, "Friday"),
    ("en de", "In June or July", "Im März oder April", LIKELY, "März"),
    ("en ru", "It starts in July.", "Начнётся в июне.", CERTAIN, "июне"),
    ("en es", "It starts on Jul 14.", "Empieza el 14 de junio.", CERTAIN, "junio"),
]
SOUND = [
    ("en de", "It may open in June.", "Es öffnet vielleicht im Juni."),
    ("en cs", "May I come in July?", "Mohu přijet v červenci?"),
    ("cs hr", "listopad", "studeni"),
    ("en fa", "Tuesday", "سه شنبه"),
    ("en zh", "It opens on Monday.", "周一开业。"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("date", FAULTY, SOUND)
