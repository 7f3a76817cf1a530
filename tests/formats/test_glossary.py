import openpyxl
import pytest

import syscomb
from support.catalogues import results_of, save
from syscomb import SyscombError
from syscomb.formats.contract import Languages
from syscomb.formats.tables.glossary import read_glossary
from syscomb.project.annotations import with_glossary
from syscomb.text.glossary import Glossary
from syscomb.text.inflection import has_term

TBX_2 = """<martif xml:lang="en"><text><body><termEntry>
<langSet xml:lang="de-DE"><tig><term>Ordner</term></tig>
<ntig><termGrp><term>Mappe</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termGrp></ntig>
</langSet><langSet xml:lang="en"><tig><term>folder</term></tig></langSet></termEntry></body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><conceptEntry>
<langSec xml:lang="en"><termSec><term>folder</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Ordner</term></termSec></langSec></conceptEntry></tbx>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.csv", "folder,Ordner\n"),
        ("g.csv", "\ufeffTerms of May\r\n\r\nNote;Target term;Source term\r\nx; Ordner ;folder\r\n;;file\r\n"),
        ("g.tsv", "id\ten\tfr\tde\n1\tfolder\tdossier\tOrdner\n"),
        ("g.csv", "German,English\nOrdner,folder\n"),
        ("g.csv", "Term (de),Term (English)\nOrdner,folder\n"),
        ("g.csv", "folder,Ordner,EN,DE\n"),
        ("g.csv", "folder,dossier,EN,FR\nfolder,Ordner,EN,DE\n"),
        ("g.csv", "source,target,source_lang,target_lang\nfolder,Ordner,en,de\nfolder,dossier,en,fr\n"),
        ("g.csv", "ID,English,Deutsch\n1,folder,Ordner\n"),
        ("g.csv", "Nr.;Deutsch;Englisch\n1;Ordner;folder\n"),
        ("g.csv", "No,Anglais,Allemand\n1,folder,Ordner\n"),
        ("g.csv", "German term,English (UK)\nOrdner,folder\n"),
        ("g.csv", "Source (de),Target (en)\nOrdner,folder\n"),
        ("g.csv", "Deutsch,Term,Note\nOrdner,folder,x\n"),
        ("g.csv", "DEU,ENG\nOrdner,folder\n"),
        ("g.tbx", TBX_2),
        ("g.tbx", TBX_3),
    ],
    ids=range(17),
)
def test_glossaries_are_read_as_people_keep_them(tmp_path, name, content):
    assert read_glossary(save(tmp_path, name, content), Languages(None, "de"))[0] == [("folder", "Ordner")]


@pytest.mark.parametrize(
    ("content", "target", "cause"),
    [
        ("folder\nfile\n", None, "no pair"),
        ("en,fr\nfolder,dossier\n", "de", "no terms in de"),
        ("folder,dossier,EN,FR\n", "de", "no terms in de"),
        ("en,zh-CN\nfolder,文件夹\n", "zh-TW", "no terms in zh-TW"),
        ("en,pt-BR,pt-PT\nfile,arquivo,ficheiro\n", "pt", "give one of these"),
        ("Nr.,Begriff,Vorschlag\n1,folder,Ordner\n", "de", "cannot tell which"),
        ("a,b,EN,DE\nc,d,EN.,DE\ne,f,EN,DE\n", "de", "row for 'c'"),
        ("EN,DE,a,b\nEN,DE,c,d\n", "de", "as DeepL does"),
        ("ID,Deutsch\n1,Ordner\n", "de", "cannot tell which"),
        ("en,fr,de\na,b,c\n", None, "choose with"),
    ],
)
def test_a_glossary_that_does_not_fit_says_why(tmp_path, content, target, cause):
    with pytest.raises(SyscombError, match=cause):
        read_glossary(save(tmp_path, "g.csv", content), Languages(None, target))


@pytest.mark.parametrize(
    ("language", "terms", "source", "found"),
    [
        (None, "folder|library|log", "Folders and libraries were logged.", "folder|library|log"),
        (None, "car|general|use|IT|art", "It takes care of a user's generation of articles.", ""),
        ("en", "disk|hard disk|disk drive", "Hard disks drive it.", "hard disk"),
        ("en", "setting|settings", "Open the settings.", "settings"),
        ("en", "name|span|API", "<span>{name}</span> https://x.org/name APIs", "API"),
        ("en", "C++|C|e-mail", "E-mail us in C++.", "e-mail|C++"),
        ("de", "Datei|Haus", "Die Dateien in den Häusern", "Datei|Haus"),
        (None, "учётная запись", "Нет учётной записи", "учётная запись"),
        ("zh", "文件|文件夹", "打开文件夹。", "文件夹"),
        ("ja", "ログ|削除する", "ブログを削除しました", "削除する"),
        ("ko", "폴더", "폴더를 여세요", "폴더"),
    ],
)
def test_a_term_applies_where_the_source_has_a_form_of_it(language, terms, source, found):
    glossary = Glossary([(term, "x") for term in terms.split("|")], language)
    assert "|".join(term for term, _ in glossary.pairs_in(source)) == found


@pytest.mark.parametrize(
    ("language", "term", "forms", "others"),
    [
        ("de", "Ordner", "in den Ordnern|des Ordners|Unterordner|Ordnername", "Ordnung|ordentlich"),
        ("de", "Konto", "alle Konten|Benutzerkonto", "Kontakt|Kontrolle"),
        ("de", "Buch", "die Bücher", "die Bucht"),
        ("ru", "папка", "в папке|нет папок|с папками", "папа|каталог"),
        ("ru", "список", "в списке|списков", "спина"),
        ("uk", "обліковий запис", "облікового запису", "запис"),
        ("pl", "plik", "plików|w pliku", "plac"),
        ("fr", "mot de passe", "vos mots de passe", "mot clé"),
        ("fi", "kansio", "kansioissa", "kansa"),
        ("ar", "ملف", "الملفات|وبالملف", "مجلد"),
        ("ko", "폴더", "폴더에서는", "파일"),
        ("ja", "削除する", "削除しました", "消去しました"),
        ("en", "library", "Libraries", "liberty"),
    ],
)
def test_a_result_may_have_any_form_of_the_target_term(language, term, forms, others):
    for known in [language] + [None] * (language != "fi"):
        assert [text for text in forms.split("|") if not has_term(text, term, known)] == []
        assert [text for text in others.split("|") if has_term(text, term, known)] == []


def test_one_engine_with_the_term_wins_and_none_is_a_mark(tmp_path):
    source = save(tmp_path, "source.en", "Look in the folders.\nClose the folder.\nOpen the map.\n")
    usual = "Sieh in den Mappen nach.\nSchließe die Mappe.\nÖffne die Karte.\n"
    lines = {"a": usual, "b": usual, "c": "Sieh in den Ordnern nach.\nSchließe die Mappe.\nÖffne den Ordner.\n"}
    engines = [save(tmp_path, f"{name}.txt", text) for name, text in lines.items()]
    first, second, third = results_of(
        *engines, "--source", source, "--glossary", save(tmp_path, "g.tbx", TBX_2)
    ).values()
    assert (first["text"], first["status"]) == ("Sieh in den Ordnern nach.", "ok")
    assert (second["degraded"], second["faults"][0]["detail"]) == (["glossary"], '"folder" should be "Ordner"')
    assert (third["text"], third["status"]) == ("Öffne die Karte.", "ok")


def test_terms_that_different_engines_have_are_joined():
    text = "Die {} liegt auf dem {}. Danach wird sofort das {} geöffnet."
    outputs = [text.format("Mappe", "Tisch", "Bild")] * 3
    outputs += [text.format("Akte", "Pult", "Bild"), text.format("Mappe", "Tisch", "Foto")]
    result = syscomb.combine(outputs, glossary={"file": "Akte", "desk": "Pult", "picture": "Foto"})
    assert (result.text, result.status) == (text.format("Akte", "Pult", "Foto"), "ok")


@pytest.mark.parametrize(
    ("other", "wanted"),
    [("Leere diesen Ordner: %s", "Leere diesen Ordner: %s"), ("Ordner räumen:", "Mappe jetzt bitte räumen: %s")],
)
def test_an_engine_with_the_term_wins_however_alone_but_not_if_it_is_unsound(other, wanted):
    outputs = ["Mappe jetzt bitte räumen: %s"] * 2 + [other]
    result = syscomb.combine(outputs, "Empty this folder: %s", glossary={"folder": "Ordner"})
    assert (result.text, "glossary" in result.degraded) == (wanted, other != wanted)


def test_any_of_a_terms_translations_will_do():
    glossary = [("folder", "Ordner"), ("folder", "Mappe")]
    result = syscomb.combine(["Die Mappe ist leer.", "Die Mappe ist leer.", "Der Ordner ist leer."], glossary=glossary)
    assert (result.text, result.status) == ("Die Mappe ist leer.", "ok")


def test_a_first_term_that_stays_as_it_is_is_no_header(tmp_path):
    path = save(tmp_path, "g.csv", "Acme,Acme\nkey,Taste\n")
    assert read_glossary(path, Languages())[0] == [("Acme", "Acme"), ("key", "Taste")]


def test_a_glossary_needs_the_source(tmp_path):
    with pytest.raises(SyscombError, match="add --source"):
        results_of(save(tmp_path, "a.txt", "x\n"), "--glossary", save(tmp_path, "g.csv", "a,b\n"))


@pytest.mark.parametrize("content", ["en,de\nfolder,Ordner\n", "de,en\nOrdner,folder\n"])
def test_the_source_shows_which_language_is_its_own(tmp_path, content):
    source, engine = save(tmp_path, "source.en", "Close the folder.\n"), save(tmp_path, "a.txt", "Mappe schließen.\n")
    (result,) = results_of(engine, "--source", source, "--glossary", save(tmp_path, "g.csv", content)).values()
    assert [fault["detail"] for fault in result["faults"]] == ['"folder" should be "Ordner"']


def test_every_sheet_for_the_languages_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Kept by", "the harbour office"])
    for target, term, translation in ("de", "folder", "Ordner"), ("fr", "pier", "jetée"), ("de", "key", "Taste"):
        sheet = book.create_sheet()
        sheet.append(["en", target])
        sheet.append([term, translation])
    book.save(path := tmp_path / "g.xlsx")
    assert read_glossary(path, Languages(None, "de")) == ([("folder", "Ordner"), ("key", "Taste")], "en")


def test_the_columns_and_the_terms_that_applied_are_reported(tmp_path, caplog):
    path = save(tmp_path, "g.csv", "ID,English,Deutsch\n1,folder,Ordner\n2,key,Taste\n")
    segments = [syscomb.Segment({}, text) for text in ("The folder.", "Two folders.", "The map.")]
    list(with_glossary(segments, path))
    assert [message.removeprefix(f"{path}: ") for message in caplog.messages] == [
        "read 2 pair(s) of terms from the columns 'English' (source) and 'Deutsch' (target)",
        "1 term(s) applied, in 2 segment(s)",
    ]


def test_a_tab_in_one_term_is_no_separator(tmp_path):
    path = save(tmp_path, "g.csv", "folder,Ordner\nkey\tcap,Taste\n")
    assert read_glossary(path, Languages())[0] == [("folder", "Ordner"), ("key\tcap", "Taste")]
