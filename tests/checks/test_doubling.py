from support.checks import WHOLE, table_tests
from syscomb.checks import CERTAIN, COSMETIC

FAULTY = [
    ("en de", "Settings", "Einstellungen Einstellungen", CERTAIN, WHOLE),
    ("en ru", "Help", "Справка Справка", CERTAIN, WHOLE),
    ("en zh", "Configuration", "设置设置", CERTAIN, WHOLE),
    ("en ja", "Sign in", "サインインサインイン", CERTAIN, WHOLE),
    ("en ko", "Settings", "설정 설정", CERTAIN, WHOLE),
    ("en fr", "The ferry is late.", "Le ferry est en retard. Le ferry est en retard.", CERTAIN, WHOLE),
    ("en es", "Open", "Abrir Abrir Abrir", CERTAIN, WHOLE),
    ("en tr", "Slowly", "yavaş yavaş", COSMETIC, WHOLE),
    ("en he", "Settings", "הגדרות הגדרות", CERTAIN, WHOLE),
    ("en ja", "Help", "ヘルプヘルプ", CERTAIN, WHOLE),
]
SOUND = [
    ("en id", "Children", "Anak-anak"),
    ("en zh", "Thanks", "谢谢"),
    ("en ja", "Various", "いろいろ"),
    ("en fr", "Sweet", "bonbon"),
    ("en de", "Quick, quick!", "Schnell, schnell!"),
    ("en de", "Thanks. Thank you.", "Danke. Danke."),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("debris", FAULTY, SOUND)
