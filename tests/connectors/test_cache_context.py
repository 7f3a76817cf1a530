"""One source can have several meanings, which only its context tells apart."""

from support.services import write_engines
from syscomb import Translator


def test_an_output_is_reused_only_in_its_own_context(mock, tmp_path):
    service = mock("openai")
    engines, calls = write_engines(tmp_path / "engines.toml", {"llm": service.settings()}), []
    for context in "A button", "A shop's sign", None, "A button":
        with Translator(engines, cache=tmp_path / "cache") as translator:
            translator.translate("Open", target_lang="de", context=context)
        calls.append(len(service.calls))
    assert calls == [1, 2, 3, 3]
