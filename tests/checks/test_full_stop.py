from support.checks import table_tests
from syscomb.checks import LIKELY

FAULTY = [
    ("en de", "Show all orders", "Alle Bestellungen anzeigen.", LIKELY, "."),
    ("en ja", "Delete this photo", "この写真を削除。", LIKELY, "。"),
    ("en es", "Cancel", "Cancelar.", LIKELY, "."),
]
SOUND = [
    ("en de", "Show all orders.", "Alle Bestellungen anzeigen."),
    ("en de", "Order number", "Bestell Nr."),
    ("en et", "Thur", "neljap."),
    ("en de", "Step 3", "Schritt 3."),
    ("zh en", "谢谢你", "Thank you kindly."),
    ("en de", "that is fine", "Das ist in Ordnung."),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("punctuation", FAULTY, SOUND)
