from support.checks import WHOLE, table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("en de", "The ferry is late.", "„Die Fähre hat Verspätung.“", CERTAIN, WHOLE),
    ("en ja", "The ferry is late.", "「フェリーが遅れています。」", CERTAIN, WHOLE),
    ("en fr", "The ferry is late.", "« Le ferry est en retard. »", CERTAIN, WHOLE),
    ("en nl", "The ferry is late.", "'De veerboot is te laat.'", CERTAIN, WHOLE),
    ("en de", "The ferry is late.", "<answer>Die Fähre hat Verspätung.</answer>", CERTAIN, WHOLE),
    ("en de", "The ferry is late.", "`Die Fähre hat Verspätung.`", CERTAIN, WHOLE),
    ("en de", "The ferry is late.", '{"translation": "Die Fähre hat Verspätung."}', CERTAIN, WHOLE),
    ("en de", "The ferry is late.", '["Die Fähre hat Verspätung."]', CERTAIN, WHOLE),
    ("en de", 'Click "Save" now.', '"Klicke jetzt auf "Speichern"."', CERTAIN, WHOLE),
    ("en de", "{name} left", "{'text': '{name} ging'}", CERTAIN, WHOLE),
]
SOUND = [
    ("en de", 'Changed "A" to B', '"A" wurde zu "B"'),
    ("en de", 'Then "A" or "B" fits.', "„A“ passt oder „B“"),
    ("en de", '"The ferry is late."', "„Die Fähre hat Verspätung.“"),
    ("fr en", "— Le ferry est en retard.", '"The ferry is late."'),
    ("en de", "Hamlet or Macbeth", "„Hamlet“ oder „Macbeth“"),
    ("en de", "**Late**", "**Verspätet**"),
    ("en de", '["late"]', '["verspätet"]'),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("debris", FAULTY, SOUND)
