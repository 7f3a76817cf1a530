"""Loopback stand-ins for the translation services, written from their specifications.

tests/connectors/test_mocks.py checks each with its vendor's own client.
"""

import asyncio
import html
import json
import re
from collections import deque
from types import SimpleNamespace

from aiohttp import web

from syscomb.core.threads import BackgroundLoop

KEY = "sk-not-a-real-key-0123456789"
KINDS = "openai", "deepl", "google", "azure", "libretranslate"
_PATHS = {
    "openai": "/v1/chat/completions",
    "deepl": "/v2/translate",
    "google": "/language/translate/v2",
    "azure": "/translate",
    "libretranslate": "/translate",
}
_TARGETS = {
    "deepl": {"DE", "ES", "ES-419", "EN-GB", "EN-US", "NB", "PT-BR", "PT-PT", "ZH", "ZH-HANS", "ZH-HANT"},
    "google": {"de", "es", "en", "no", "pt", "pt-PT", "zh-CN", "zh-TW"},
    "azure": {"de", "es", "en", "nb", "pt", "pt-PT", "sr-Cyrl", "sr-Latn", "zh-Hans", "zh-Hant"},
    "libretranslate": {"de", "es", "en", "nb", "pb", "pt", "zh", "zt"},
}


def _google_error(status, message, reason):
    return status, {"error": {"code": status, "message": message, "errors": [{"message": message, "reason": reason}]}}


def _azure_error(code, message):
    return code // 1000, {"error": {"code": code, "message": message}}


def _openai_error(status, message, code):
    return status, {"error": {"message": message, "type": code, "param": None, "code": code}}


# By kind and cause, the status and the body.
REFUSALS = {
    "openai": {
        "key": _openai_error(401, f"Incorrect API key provided: {KEY[:12]}***", "invalid_api_key"),
        "quota": _openai_error(429, "You exceeded your current quota", "insufficient_quota"),
        "rate": _openai_error(429, "Rate limit reached for requests", "rate_limit_exceeded"),
        "temperature": _openai_error(400, "Unsupported value: 'temperature' does not support 0", "unsupported_value"),
    },
    "deepl": {
        "key": (403, {"message": "Forbidden"}),
        "quota": (456, {"message": "Quota exceeded"}),
        "rate": (429, {"message": "Too many requests"}),
        "language": (400, {"message": "Value for 'target_lang' not supported."}),
        "size": (413, {"message": "Payload too large"}),
    },
    "google": {
        "key": _google_error(400, "API key not valid. Please pass a valid API key.", "badRequest"),
        "quota": _google_error(403, "Daily Limit Exceeded", "dailyLimitExceeded"),
        "rate": _google_error(403, "User Rate Limit Exceeded", "userRateLimitExceeded"),
        "language": _google_error(400, "Invalid Value", "invalid"),
        "size": _google_error(400, "Too many text segments", "invalid"),
    },
    "azure": {
        "key": _azure_error(401000, "Credentials are missing or invalid."),
        "quota": _azure_error(403001, "The subscription has exceeded its free quota."),
        "rate": _azure_error(429001, "The client has exceeded request limits."),
        "language": _azure_error(400036, "The target language is not valid."),
        "size": _azure_error(400077, "The maximum request size has been exceeded."),
    },
    "libretranslate": {
        "key": (403, {"error": "Invalid API key"}),
        "rate": (429, {"error": "Slowdown: 20 per 1 minute"}),
        "language": (400, {"error": "xx is not supported"}),
    },
}


def _as_html(text):
    """A service in HTML mode reads entities, and escapes as it likes, but passes tags."""
    pieces = re.split(r"(</?\w[^<>]*>)", text)
    return "".join(piece if index % 2 else html.escape(html.unescape(piece)) for index, piece in enumerate(pieces))


def _read_openai(request, body, size):
    key = request.headers.get("Authorization", "").removeprefix("Bearer ")
    message = body["messages"][-1]["content"]
    if '"texts" maps' in body["messages"][0]["content"]:
        batch = json.loads(message)["texts"]
        return {"key": key, "texts": list(batch.values()), "ids": [label.partition(":")[0] for label in batch]}
    return {"key": key, "texts": [message], "ids": None}


def _read_deepl(request, body, size):
    return {
        "key": request.headers.get("Authorization", "").removeprefix("DeepL-Auth-Key "),
        "texts": body["text"],
        "target": body["target_lang"] if "-" not in body.get("source_lang", "") else "",
        "is_html": "tag_handling" in body,
        "too_large": len(body["text"]) > 50 or size > 128 * 1024,
    }


def _read_google(request, body, size):
    return {
        "key": request.headers.get("X-Goog-Api-Key") or request.query.get("key"),
        "texts": body["q"],
        "target": body["target"],
        "is_html": body.get("format") != "text",
        "too_large": len(body["q"]) > 128 or size > 100_000,
    }


def _read_azure(request, body, size):
    assert request.query["api-version"] == "3.0"
    texts = [{name.lower(): value for name, value in entry.items()}["text"] for entry in body]
    return {
        "key": request.headers.get("Ocp-Apim-Subscription-Key"),
        "texts": [re.sub(r'<mstrans:dictionary translation="(.*?)">.*?</mstrans:dictionary>', r"\1", t) for t in texts],
        "target": request.query["to"],
        "is_html": request.query.get("textType", "plain").lower() == "html",
        "too_large": len(texts) > 1000 or sum(map(len, texts)) > 50_000,
    }


def _read_libretranslate(request, body, size):
    texts = body["q"] if isinstance(body["q"], list) else [body["q"]]
    return {"key": body.get("api_key"), "texts": texts, "target": body["target"] if body["source"] else ""}


def chat_reply(content, finish_reason="stop", **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}}
    head = {"id": "1", "object": "chat.completion", "created": 0, "model": "mock"}
    return head | {"choices": [choice | {"finish_reason": finish_reason}]}


def _reply(kind, call, texts):
    match kind:
        case "openai":
            return chat_reply(json.dumps({"texts": dict(zip(call.ids, texts, strict=True))}) if call.ids else texts[0])
        case "deepl":
            rest = {"detected_source_language": "EN", "billed_characters": 1}
            return {"translations": [{"text": text, **rest} for text in texts]}
        case "google":
            return {"data": {"translations": [{"translatedText": text} for text in texts]}}
        case "azure":
            return [{"translations": [{"text": text, "to": call.target}]} for text in texts]
    return {"translatedText": texts if isinstance(call.body["q"], list) else texts[0]}


class MockService:
    """`script` holds replies, as (status, body) or (status, body, headers), to give before the usual ones."""

    def __init__(self, kind, translate=str.upper, delay=lambda texts: 0, key=KEY):
        self.kind, self.translate, self.delay, self.key = kind, translate, delay, key
        self.calls, self.script = [], deque()
        self.in_flight = self.most_in_flight = 0
        self._loop = BackgroundLoop()
        self._loop.run(self._start()).result()

    def settings(self, **more):
        """Its table in an engines file. The key must be in MOCK_KEY."""
        own = {"url": f"{self.url}/v1", "model": "mock"} if self.kind == "openai" else {"url": self.url}
        return {"kind": self.kind, "key_env": "MOCK_KEY", **own, **more}

    @property
    def texts(self):
        return [text for call in self.calls for text in call.texts]

    def close(self):
        self._loop.run(self._runner.cleanup()).result()
        self._loop.close()

    async def _start(self):
        app = web.Application()
        app.router.add_post(_PATHS[self.kind], self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _handle(self, request):
        raw = await request.read()
        body = json.loads(raw) if request.content_type == "application/json" else dict(await request.post())
        read = globals()[f"_read_{self.kind}"](request, body, len(raw))
        seen = {
            "body": body,
            "query": request.query,
            "headers": request.headers,
            "at": asyncio.get_running_loop().time(),
        }
        call = SimpleNamespace(**{"target": None, "is_html": False, "too_large": False, **seen, **read})
        self.calls.append(call)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(self.delay(call.texts))
        finally:
            self.in_flight -= 1
        status, reply, *headers = self.script.popleft() if self.script else self._answer(call)
        return web.json_response(reply, status=status, headers=headers[0] if headers else None)

    def _answer(self, call):
        refusals = REFUSALS[self.kind]
        if call.key != self.key:
            return refusals["key"]
        if self.kind == "openai" and call.body["model"] == "reasoning" and call.body.get("temperature", 1) != 1:
            return refusals["temperature"]
        if call.too_large:
            return refusals["size"]
        if self.kind in _TARGETS and call.target not in _TARGETS[self.kind]:
            return refusals["language"]
        texts = [self.translate(text) for text in call.texts]
        if self.kind == "libretranslate":
            texts = list(map(html.unescape, texts))  # in both of its formats
        elif call.is_html:
            texts = [_as_html(" ".join(text.split()) if self.kind == "google" else text) for text in texts]
        return 200, _reply(self.kind, call, texts)


def write_engines(path, tables, judge=None):
    """JSON's strings, numbers and lists are TOML's too."""
    lines = []
    for name, table in (
        {f"engines.{name}": each for name, each in tables.items()} | ({"judge": judge} if judge else {})
    ).items():
        lines += [f"[{name}]", *(f"{setting} = {json.dumps(value)}" for setting, value in table.items())]
    path.write_text("\n".join(lines) + "\n")
    return path
