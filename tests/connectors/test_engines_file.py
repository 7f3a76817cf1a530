import pytest

from syscomb import Options, SyscombError
from syscomb.connectors.engines_file import open_engines, read_engines
from syscomb.pipeline.routing import engines_for, params_for

SECRET = "0f9a77c1d2e34b5aa6c7d8e9f0a1b2c3"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[engines.a", "not valid TOML"),
        ('[a]\nkind = "deepl"', r"\[engines.NAME\]"),
        ("[engines]", "0 engines"),
        ("[engines.a]", "give it a kind"),
        ('[engines.a]\nkind = "deeple"', "no kind 'deeple'; choose from azure"),
        ('[engines."../a"]\nkind = "deepl"', "name it with"),
        ('[engines.a]\nkind = "openai"\nurl = "http://127.0.0.1"', "model: Field required"),
        ('[engines.a]\nkind = "deepl"\nconcurency = 3', "no setting 'concurency'; use concurrency"),
        ('[engines.a]\nkind = "deepl"\nbatch_texts = 51', "batch_texts: .* 50"),
        ('[engines.a]\nkind = "deepl"\npairs = ["en-pt-BR"]', 'as "en:de"'),
        ('[engines.a]\nkind = "deepl"\nurl = "127.0.0.1:80"', "must begin with http"),
        ('[engines.a]\nkind = "deepl"\nkey_env = "NO_SUCH_KEY"', "NO_SUCH_KEY is not set"),
        ('[engines.a]\nkind = "python"\nfunction = "no_such:f"', "cannot be imported"),
        ('[engines.a]\nkind = "trained"\npath = "none"', "not a trained engine"),
        (f'[engines.a]\nkind = "deepl"\napi_key = "{SECRET}"', "name that variable as key_env"),
        (f'[engines.a]\nkind = "deepl"\nkey_env = "{SECRET}"', "that key_env names is not set"),
        (f'[engines.a]\nkind = "deepl"\nurl = "http://me:{SECRET}@127.0.0.1"', "no password"),
    ],
)
def test_a_fault_is_named_in_one_line_that_holds_no_key(tmp_path, text, cause):
    (tmp_path / "e.toml").write_text(text)
    with pytest.raises(SyscombError, match=cause) as raised:
        open_engines(tmp_path / "e.toml")
    assert "\n" not in str(raised.value) and SECRET not in str(raised.value)


def test_a_file_saved_on_windows_is_read(tmp_path):
    (tmp_path / "e.toml").write_bytes('\ufeff[engines."größe"]\r\nkind = "command"\r\ncommand = "cat"\r\n'.encode())
    assert read_engines(tmp_path / "e.toml").connectors["größe"].command == "cat"


def test_pairs_choose_the_engines_and_fill_in_what_a_request_leaves_out():
    pairs = {"one": ["en-es"], "two": ["en:pt-BR", ["de", "es"]], "any": ["*:pt"]}
    engines = read_engines({name: {"kind": "deepl", "pairs": own} for name, own in pairs.items()}).connectors
    assert engines_for(engines, Options(target_lang="es")) == ["one", "two"]
    assert engines_for(engines, Options(source_lang="en-GB", target_lang="pt")) == ["two", "any"]
    assert engines_for(engines, Options(source_lang="en", target_lang="pt-PT")) == ["any"]
    assert params_for(engines["one"], "", Options())[:2] == ("en", "es")
    with pytest.raises(SyscombError, match="no engine translates the language pair \\*:fr"):
        engines_for(engines, Options(target_lang="fr"))
    with pytest.raises(SyscombError, match="--target-lang"):
        engines_for(engines, Options())
