"""Azure AI Translator, version 3.0 of its API."""

import html
import re
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from syscomb.connectors.prompts import service_code
from syscomb.remote.errors import EngineError, LockedOutError
from syscomb.remote.http import Call
from syscomb.remote.requests import RequestParams
from syscomb.remote.web import QUOTA_SPENT, Address, WebConnector

_CODES = {
    **{tag: tag for tag in ("fr-CA", "pt-PT", "sr-Latn", "mn-Mong", "iu-Latn", "tlh-Piqd", "zh-Hant")},
    "zh": "zh-Hans",
    "sr": "sr-Cyrl",
    "mn": "mn-Cyrl",
    "tlh": "tlh-Latn",
    "no": "nb",
    "tl": "fil",
    "fa-AF": "prs",
    "ku": "kmr",
    "ku-Arab": "ku",
    "ckb": "ku",
    "lg": "lug",
    "ny": "nya",
    "rn": "run",
    "hmn": "mww",
    "kok": "gom",
}


def _code(tag: str) -> str:
    return service_code(tag, _CODES)


def _with_terms(text: str, terms: Sequence[tuple[str, str]]) -> str:
    """Its dynamic dictionary is markup around a term. Tags, and parts of words in spaced scripts, are passed over."""
    targets = {source.casefold(): target for source, target in terms if source.strip()}
    longest_first = sorted((re.escape(source) for source, _ in terms), key=len, reverse=True)
    letter = r"[^\W\u0e00-\U0010ffff]"

    def marked(match: re.Match[str]) -> str:
        if (target := targets.get(match[0].casefold())) is None:
            return match[0]
        return f'<mstrans:dictionary translation="{html.escape(target)}">{match[0]}</mstrans:dictionary>'

    return re.sub(rf"<[^<>]*>|(?<!{letter})(?:{'|'.join(longest_first)})(?!{letter})", marked, text, flags=re.I)


class Azure(WebConnector):
    path = "translate"
    takes_markup = takes_terms = True

    url: Address = "https://api.cognitive.microsofttranslator.com"
    key_env: str | None = "AZURE_TRANSLATOR_KEY"
    region: str | None = Field(None, pattern=r"^[\w-]+$")  # of the resource, unless that is global
    batch_texts: int = Field(100, ge=1, le=1000)
    batch_characters: int = Field(10_000, ge=1, le=50_000)

    def write(self, texts: Sequence[str], params: RequestParams) -> Call:
        query = {name: str(value) for name, value in self.parameters.items()}
        query |= {"api-version": "3.0", "textType": "html" if params.is_markup else "plain"}
        query["to"] = self.code(params.target_lang or "", _code)
        if params.source_lang:
            query["from"] = self.code(params.source_lang, _code)
            if params.terms and "en" in (query["from"], query["to"]):  # the dictionary works for no other pairs
                texts = [_with_terms(text, params.terms) for text in texts]
        headers = {"Ocp-Apim-Subscription-Key": self._key}
        if self.region:
            headers["Ocp-Apim-Subscription-Region"] = self.region
        return Call([{"Text": text} for text in texts], headers, query)

    def read(self, reply: Any, texts: Sequence[str]) -> list[str]:
        return [entry["translations"][0]["text"] for entry in reply]

    def explain(self, status: int, reply: str) -> EngineError | None:
        return LockedOutError(QUOTA_SPENT) if status == 403 and "403001" in reply else None
