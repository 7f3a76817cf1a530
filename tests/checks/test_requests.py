from support.checks import WHOLE, table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("en fr", "Continue", "Bien sûr ! Quel texte dois-je traduire ?", CERTAIN, WHOLE),
    ("en de", "Summarize this text", "Bitte senden Sie mir den Text, den ich zusammenfassen soll.", CERTAIN, WHOLE),
    ("en zh", "Translate", "请提供您想要翻译的文本。", CERTAIN, WHOLE),
    ("en ru", "Next", "Пожалуйста, пришлите текст для перевода.", CERTAIN, WHOLE),
    ("en it", "Fix the grammar", "Certo! Inviami il testo da correggere.", CERTAIN, WHOLE),
    ("en de", "Translate", "Was möchten Sie übersetzen lassen?", CERTAIN, WHOLE),
]
SOUND = [
    ("en fr", "Enter text.", "Veuillez saisir le texte."),
    ("en es", "Alt text", "Texto alternativo de la imagen"),
    ("en de", "Translate text", "Diesen Text übersetzen lassen"),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("refusal", FAULTY, SOUND)
