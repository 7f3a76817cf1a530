from support.checks import WHOLE, table_tests
from syscomb.checks import CERTAIN

SHOP = "The shop is closed today."
FAULTY = [
    ("en zh", SHOP, "SERVICE WARNING: YOUR FREE QUOTA FOR TODAY IS SPENT. TRY AGAIN IN 9 HOURS.", CERTAIN, WHOLE),
    ("en it", SHOP, "QUERY LENGTH LIMIT EXCEEDED. MAX ALLOWED QUERY : 800 CHARS", CERTAIN, WHOLE),
    ("en it", SHOP, "Error 503: Service Unavailable", CERTAIN, WHOLE),
    ("en de", SHOP, "Rate limit reached", CERTAIN, WHOLE),
    ("en nl", SHOP, "Your credit balance is too low.", CERTAIN, WHOLE),
    ("de en", "Der Laden ist heute zu.", "429 Too Many Requests", CERTAIN, WHOLE),
    ("de en", "Der Laden ist heute zu.", "DAILY QUOTA EXCEEDED", CERTAIN, WHOLE),
    ("- -", "Der Laden ist heute zu.", "Your API key has expired.", CERTAIN, WHOLE),
    ("de en", "Warenkorb", "You exceeded your current quota, so check your plan.", CERTAIN, WHOLE),
    ("en ja", "The shop is shut.", "WARNING: YOU USED ALL AVAILABLE FREE TRANSLATIONS", CERTAIN, WHOLE),
]
SOUND = [
    ("de en", "Ihr Kontingent ist überschritten.", "Your quota is exceeded."),
    ("de en", "Fehler 503: Dienst nicht verfügbar", "Error 503: Service unavailable"),
    ("en de", "The proxy said Bad Gateway.", "Der Proxy meldete Bad Gateway."),
    ("en de", "The proxy gave no answer at all.", "Der Proxy gab nur ein Bad Gateway als Antwort."),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("refusal", FAULTY, SOUND)
