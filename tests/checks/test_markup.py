from support.checks import table_tests
from syscomb.checks import CERTAIN

FAULTY = [
    ("en de", "Hi <b>you</b>", "Hallo <b>du", CERTAIN, ""),
    ("- -", "Hi {name}", "Hallo {Name}", CERTAIN, "{Name}"),
    ("en de", "See <link>this</link>", "Siehe </link>dies<link>", CERTAIN, "</link>"),
    ("en de", "<b>A <i>b</i></b>", "<b>A <i>b</b></i>", CERTAIN, "</b>"),
    ("en de", "%s took %d", "%d nahm %s", CERTAIN, "%d"),
    ("en de", "{:s} took {:d}", "{:d} nahm {:s}", CERTAIN, "{:d}"),
    ("en fr", "Got %v from %q", "Reçu % v de %q", CERTAIN, "%q"),
    ("en de", "Show %#@boats@", "Zeige %#@Boote@", CERTAIN, "%#@Boote@"),
    ("en de", "Go to $t(nav.home)", "Gehe zu $t(nav.Start)", CERTAIN, "$t(nav.Start)"),
    ("en de", "One\\nTwo", "Eins\\ nZwei", CERTAIN, ""),
    ("en fr", "If $x \\leq y$ holds", "Si $x \\le y$ vaut", CERTAIN, "$x \\le y$"),
    ("en de", "A \\emph{new} way", "Ein \\betont{neuer} Weg", CERTAIN, "\\betont{neuer}"),
    ("en de", "A **new** way", "Ein ** neuer ** Weg", CERTAIN, ""),
    ("en de", "[Map](maps/a.md)", "[Karte](karten/a.md)", CERTAIN, "(karten/a.md)"),
    ("en de", "Hello $name, row.", "Hallo $Name, rudere.", CERTAIN, ""),
    ("en de", "See :ref:`the list <opts>`.", "Siehe :ref:`die Liste <Optionen>`.", CERTAIN, "<Optionen>`"),
    ("en de", "Read `this <https://a.org>`_.", "Lies `dies <https://a.org>`.", CERTAIN, ""),
]
SOUND = [
    ("en de", "See :ref:`the list <opts>`.", "Siehe :ref:`die Liste <opts>`."),
    ("en de", "Read `the guide <https://a.org>`_.", "Lies `die Anleitung <https://a.org>`_."),
    ("en de", "Press :guilabel:`Save %s`.", "Drücke :guilabel:`%s speichern`."),
    ("en de", "%s took %d", "%2$d nahm %1$s"),
    ("en de", "%s took %d", "%[2]d nahm %[1]s"),
    ("en de", "{} took {}", "{1} nahm {0}"),
    ("en de", "%(who)s took %(count)d", "%(count)d nahm %(who)s"),
    ("en de", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M"),
    ("en de", '<img alt="Boat"> here', '<img alt="Boot"> hier'),
    ("en de", "</b> ends here", "</b> endet hier"),
    ("en de", "A \\textbf{new} way \\cite{lee}", "Ein \\textbf{neuer} Weg \\cite{lee}"),
    ("en fr", "So $a+b = c \\text{ if odd}$ holds", "Donc $a + b = c \\text{ si impair}$ vaut"),
    ("en de", "From $5 to $9", "Von 5 $ bis 9 $"),
    ("en de", '[Map](a.md "Open")', '[Karte](a.md "Öffnen")'),
    ("en de", "A 50% share for %s", "Ein 50 %iger Anteil für %s"),
    ("en de", "Plain", "<b>Schlicht</b>"),
    ("en pl", "Hi {{ name }}", "Cześć {{name}}"),
    ("en fr", "It costs $5 for <b>us</b>.", "Il coûte 5 $US pour <b>nous</b>."),
]

test_the_fault_is_found, test_a_sound_text_passes = table_tests("markup", FAULTY, SOUND)
