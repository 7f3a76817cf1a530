"""A LibreTranslate server."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, PrivateAttr

from syscomb.connectors.prompts import service_code
from syscomb.remote.errors import EngineError, LockedOutError
from syscomb.remote.html_mode import restore_entities
from syscomb.remote.http import Call
from syscomb.remote.requests import RequestParams
from syscomb.remote.web import WRONG_KEY, WebConnector

# The models' own codes, which old and new servers both take.
_CODES = {"zh-Hant": "zt", "pt-BR": "pb", "no": "nb", "fil": "tl"}


class LibreTranslate(WebConnector):
    path = "translate"
    takes_markup = True

    batch_texts: int = Field(16, ge=1)
    batch_characters: int = Field(2000, ge=1)

    _lacks_brazilian: bool = PrivateAttr(False)

    def _code(self, tag: str) -> str:
        code = service_code(tag, _CODES)
        return "pt" if code == "pb" and self._lacks_brazilian else code

    def drop_refused(self, reply: str, call: Call) -> None:
        self._lacks_brazilian |= "pb is not supported" in reply or "(pb)" in reply

    def write(self, texts: Sequence[str], params: RequestParams) -> Call:
        body = {
            "q": texts,
            "source": self.code(params.source_lang, self._code) if params.source_lang else "auto",
            "target": self.code(params.target_lang or "", self._code),
            "format": "html" if params.is_markup else "text",
        }
        return Call(self.parameters | body | ({"api_key": self._key} if self._key else {}))

    def read(self, reply: Any, texts: Sequence[str]) -> list[str]:
        """It unescapes every reply, in plain text too."""
        given = reply["translatedText"]
        answers = given if isinstance(given, list) else [given]
        return list(map(restore_entities, answers, texts)) if len(answers) == len(texts) else answers

    def explain(self, status: int, reply: str) -> EngineError | None:
        """A server that wants a key says 400 if none came."""
        return LockedOutError(WRONG_KEY) if status == 400 and "API key" in reply else None
