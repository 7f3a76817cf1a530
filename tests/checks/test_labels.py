from support.checks import table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("en de", "Hello <name>, come in.", "Hallo, komm herein.", CERTAIN, ""),
    ("en de", "Press <b>it</b>.", "Drücke <b>es</b> <hier>.", CERTAIN, "<hier>"),
    ("en de", "Hello <user_name>", "Hallo <benutzer_name>", CERTAIN, "<benutzer_name>"),
    ("en de", "One<br>two", "Eins<zeile>zwei", CERTAIN, ""),
    ("en de", "<bold>Stop</bold>", "<fett>Halt</fett>", CERTAIN, "<fett>"),
    ("en de", "<b>Of</b> <none>", "<b>Von</b> <none> <X1>", CERTAIN, "<X1>"),
]
SOUND = [
    ("en de", "<b>Of</b> <none>", "<b>Von</b> <k. A.>"),
    ("en de", "<no name>", "<kein Name>"),
    ("en ru", "<no name>", "<без имени>"),
    ("en fr", "Press <Esc>.", "Appuyez sur <Échap>."),
    ("en ja", "<untitled>", "＜無題＞"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("markup", FAULTY, SOUND)
