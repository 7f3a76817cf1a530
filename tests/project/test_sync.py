"""A project through its weeks: init, sync, estimate and budget."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.catalogues import run, save, shout
from syscomb import Project, SyscombError, translate_file
from syscomb.connectors.engines_file import read_engines
from syscomb.project.stamps import exclusively

SOURCE = {"save": "Save the drawing", "hello": "Hello {name}", "quit": "Quit"}
GOLDEN = Path(__file__).parents[1] / "golden"


def read(path):
    return json.loads(Path(path).read_text())


def edit(path, **texts):
    Path(path).write_text(json.dumps({key: text for key, text in (read(path) | texts).items() if text}, indent=2))


def snapshot():
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def app(project):
    project.add({"locales/en.json": json.dumps(SOURCE)}, "locales/en.json", "locales/{lang}.json", ["de", "pt-BR"])
    project.sync()
    return project


def test_every_language_is_written_and_a_second_run_asks_nothing_and_changes_nothing(app, tmp_path, monkeypatch):
    assert read("locales/de.json") == read("locales/pt-BR.json") == {key: shout(text) for key, text in SOURCE.items()}
    before = snapshot()
    for cache in "kept", "new":
        assert "0 of 2 file(s) changed" in app.sync() and not app.asked and snapshot() == before, cache
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path.parent / f"{tmp_path.name}-cache"))


def test_a_run_with_nothing_to_do_loads_neither_engines_nor_checks(app):
    script = "import sys, syscomb; syscomb.Project().sync(); print({'numpy', 'aiohttp', 'lxml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_only_what_changed_is_asked_for_and_peoples_texts_stay(app):
    edit("locales/de.json", save="Bild sichern", hello="Hallo {name}")
    edit("locales/en.json", save="Save the picture", hello="", greeting="Hello {name}", quit="Leave", new="New")
    notes = app.sync("--lang", "de")
    assert read("locales/de.json") == {
        "save": "Bild sichern",
        "greeting": "Hallo {name}",
        "quit": "LEAVE",
        "new": "NEW",
    }
    assert sorted(app.asked) == ["Leave", "New"] and read("locales/pt-BR.json")["quit"] == "QUIT"
    assert (
        "1 outdated, since the source changed after a person wrote them: save" in notes and "them: save" in app.sync()
    )


def test_with_no_lock_existing_texts_are_peoples_and_serve_as_memory(project, mock):
    sentence, service = "Your drawing was saved to the gallery", mock("openai")
    files = {
        "en/a.json": json.dumps({"saved": sentence}),
        "de/a.json": '{"saved": "Dein Bild ist in der Galerie"}',
        "en/b.json": json.dumps(
            {"again": sentence, "near": "Your photo was saved to the gallery", "old": "Draw a line here now"}
        ),
        "old.tmx": '<tmx><body><tu><tuv xml:lang="en-US"><seg>Draw a line here now</seg></tuv>'
        '<tuv xml:lang="de-DE"><seg>Zieh hier eine Linie</seg></tuv></tu></body></tmx>',
    }
    project.add(
        files,
        "en/*.json",
        "{lang}/*.json",
        ["de"],
        'memory = "old.tmx"\ninstructions = "For children."',
        {"llm": service.settings()},
    )
    project.sync()
    assert read("de/b.json") == {
        "again": "Dein Bild ist in der Galerie",
        "near": "YOUR PHOTO WAS SAVED TO THE GALLERY",
        "old": "Zieh hier eine Linie",
    }
    call = service.calls[0]
    assert set(service.texts) == {"Your photo was saved to the gallery"}
    assert all(
        told in call.body["messages"][0]["content"] for told in ("For children.", "Dein Bild ist", '"key":"near"')
    )


def test_the_estimate_makes_no_call_and_the_budget_leaves_whole_files_to_go_on_from(project, mock, monkeypatch):
    service, source = mock("deepl"), {f"k{n}": f"Draw shape number {n}" for n in range(100, 200)}
    engines = {"deepl": service.settings(character_price=1000)}
    project.add({"en.json": json.dumps(source)}, "en.json", "{lang}.json", ["de", "es"], engines=engines)
    with monkeypatch.context() as patch:
        patch.delenv("MOCK_KEY")
        assert run("sync", "--estimate").stdout.splitlines()[-1].split() == [
            "total",
            "200",
            "0",
            "4,200",
            "4",
            "0",
            "0",
            "$4.20",
        ]
    with pytest.raises(SyscombError, match="the budget left"):
        project.sync("--budget", 1)
    assert 0.5 < len("".join(service.texts)) / 1000 <= 1
    assert all(read(path).keys() == source.keys() for path in Path().glob("[de][es].json"))
    project.sync()
    assert len(service.texts) == 200 and read("es.json") == read("de.json") == {k: shout(v) for k, v in source.items()}


def test_an_unknown_price_is_said_to_be_unknown(project, mock):
    project.add(
        {"en.json": json.dumps(SOURCE)}, "en.json", "{lang}.json", ["de"], engines={"llm": mock("openai").settings()}
    )
    done = run("sync", "--estimate")
    assert done.stdout.split()[-1] == "unknown" and "The price of llm is unknown" in done.stderr


def test_an_interrupted_run_knows_what_it_wrote(app, monkeypatch):
    edit("locales/en.json", quit="Leave")
    with monkeypatch.context() as patch:
        patch.setattr("syscomb.project.lock.Lock.save", lambda *_, **__: None)  # as if it were killed
        app.sync()
    edit("locales/en.json", quit="Go away")
    app.sync()
    assert read("locales/de.json")["quit"] == "GO AWAY"


def test_a_target_that_is_edited_during_the_run_is_left_and_a_broken_one_holds_up_no_other(app):
    edit("locales/en.json", new="New")
    app.answers["a"] = lambda text: edit("locales/de.json", quit="Ende") or shout(text)
    with pytest.raises(SyscombError, match="changed during the run"):
        app.sync("--lang", "de")
    assert read("locales/de.json")["quit"] == "Ende"
    app.answers["a"] = shout
    Path("locales/de.json").write_text("{ broken")
    with pytest.raises(SyscombError, match="not valid JSON"):
        app.sync()
    assert Path("locales/de.json").read_text() == "{ broken" and read("locales/pt-BR.json")["new"] == "NEW"


def test_two_branches_locks_merge_in_git(app):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments], check=True, capture_output=True
        )

    edit("locales/en.json", **{f"m{number}": f"Item {number}" for number in range(5)}, z="Last")
    app.sync()
    git("init", "-b", "main"), git("add", "."), git("commit", "-m", "start"), git("branch", "other")
    for branch, change in ("other", {"save": "Keep it"}), ("main", {"m3": "Third"}):
        git("checkout", branch), edit("locales/en.json", **change), app.sync(), git("commit", "-am", branch)
    git("merge", "other")
    assert "0 of 2" in app.sync() and read("locales/de.json")["save"] == "KEEP IT"


def test_a_second_writer_is_refused(app):
    with exclusively(Project().config), pytest.raises(SyscombError, match="another syscomb"):
        Project().sync()


def test_a_file_that_translate_wrote_brings_its_lock(project):
    project.add({"en.json": json.dumps(SOURCE)}, "en.json", "{lang}.json", ["de"])
    assert translate_file("en.json", "de.json", "engines.toml", target_lang="de", cache=False)["a"].texts == 3
    edit("en.json", quit="Leave")
    project.sync()
    assert read("de.json")["quit"] == "LEAVE"


def test_version_1_of_the_project_file_the_lock_the_baseline_and_the_sheet_open(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(GOLDEN / "project-v1", tmp_path / "project"))
    before, report = snapshot(), Project().sync()
    assert not report.usage and snapshot() == before and [each.outdated for each in report.targets] == [["save"], []]
    checked = Project().check()
    assert checked.passed and [each.name for each in checked.accepted] == ["outdated", "number"]
    assert [(each.id, each.alternatives) for each in Project().doubtful_units()][-1] == ("pier", ["Pier 32 ist zu"])
    assert [each.refusal for each in Project().import_review("review.xlsx")] == [None]
    assert json.loads(Path("de.json").read_text())["pier"] == "Pier 13 ist zu"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("locales/{lang}.json", "de.json", "target of de and pt-BR"),
        ("locales/{lang}.json", "../{lang}.json", "outside the project"),
        ("locales/{lang}.json", "locales/{locale}.json", "cannot have {locale}"),
        ("locales/{lang}.json", "locales/en.json", "its own target"),
        ("locales/en.json", "locale/en.json", "no file is at"),
        ("target_langs", "targets", "target_langs: it is missing"),
        ('"de"', '"en"', "both source_lang"),
        ("source_lang", "version = 2\nsource_lang", "upgrade syscomb"),
    ],
)
def test_a_fault_in_the_project_file_is_named(app, old, new, message):
    Path("syscomb.toml").write_text(Path("syscomb.toml").read_text().replace(old, new))
    with pytest.raises(SyscombError, match=message):
        app.sync()


@pytest.mark.parametrize(
    ("files", "targets"),
    [
        (
            "public/locales/en/app.json public/locales/en/nav.json public/locales/pt-BR/app.json",
            "public/locales/pt-BR/app.json public/locales/pt-BR/nav.json",
        ),
        ("src/i18n/en.json src/i18n/pt_BR.json package.json node_modules/x/en.json", "src/i18n/pt_BR.json"),
        ("po/app.pot po/pt_BR.po", "po/pt_BR.po"),
        ("locale/app.pot locale/pt_BR/LC_MESSAGES/app.po", "locale/pt_BR/LC_MESSAGES/app.po"),
        ("locale/en/LC_MESSAGES/django.po locale/pt_BR/LC_MESSAGES/django.po", "locale/pt_BR/LC_MESSAGES/django.po"),
        (
            "res/values/strings.xml res/values/colors.xml res/values-pt-rBR/strings.xml res/values-night/strings.xml",
            "res/values-pt-rBR/strings.xml",
        ),
        (
            "res/values/strings.xml res/values-iw/strings.xml res/values-b+sr+Latn/strings.xml",
            "res/values-iw/strings.xml res/values-b+sr+Latn/strings.xml",
        ),
        ("lib/l10n/app_en.arb lib/l10n/app_pt_BR.arb", "lib/l10n/app_pt_BR.arb"),
        ("_locales/en/messages.json _locales/pt_BR/messages.json manifest.json", "_locales/pt_BR/messages.json"),
        ("src/locale/messages.xlf src/locale/messages.pt-BR.xlf", "src/locale/messages.pt-BR.xlf"),
        (
            "config/locales/en.yml config/locales/devise.en.yml config/locales/de.yml",
            "config/locales/devise.de.yml config/locales/de.yml",
        ),
        ("App/en.lproj/Localizable.strings App/de.lproj/Localizable.strings", "App/de.lproj/Localizable.strings"),
        (
            "Texts.resx Texts.de.resx Form1.resx gradle.properties ui.properties ui_de.properties",
            "Texts.de.resx ui_de.properties",
        ),
        ("docs/en/index.md docs/en/a/b.md docs/de/index.md README.md", "docs/de/a/b.md docs/de/index.md"),
    ],
)
def test_init_knows_the_usual_layouts(tmp_path, files, targets):
    for name in files.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert sorted(each.name for each in Project.init(tmp_path).config.targets()) == sorted(targets.split())


def test_init_writes_a_judge_and_no_secret_and_replaces_nothing(tmp_path, monkeypatch):
    save(tmp_path, "en.json", "{}")
    for name in "DEEPL_API_KEY", "ANTHROPIC_API_KEY":
        monkeypatch.setenv(name, "sesame")
    run("init", tmp_path, "--lang", "de")
    engines = read_engines(tmp_path / "syscomb.toml")
    assert "sesame" not in (tmp_path / "syscomb.toml").read_text() and engines.judge.price()
    assert engines.connectors["deepl"].key_env == "DEEPL_API_KEY"
    with pytest.raises(SyscombError, match="exists already"):
        run("init", tmp_path)
