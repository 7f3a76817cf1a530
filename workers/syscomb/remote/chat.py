"""What an LLM engine and the judge share: OpenAI's chat protocol, which llama.cpp, vLLM and Ollama speak too."""

import json
import re
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, JsonValue, PrivateAttr

from syscomb.remote.errors import BatchError, EngineError, LockedOutError, TransientError
from syscomb.remote.http import Call
from syscomb.remote.requests import Request, RequestParams
from syscomb.remote.usage import Price, Usage, count_tokens, listed_price
from syscomb.remote.web import QUOTA_SPENT, WRONG_KEY, Address, WebService

_THOUGHT_BEGINS = re.compile(r"\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])")
_THOUGHT_ENDS = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]")
# Besides "stop", as Together, Hugging Face's TGI and proxies of Anthropic say it. Some small servers give none.
_NORMAL_ENDS = "stop", "eos", "eos_token", "end_turn", "stop_sequence", ""
_BAD_KEY = re.compile(r"API_KEY_INVALID|valid API key|API key (?:not valid|expired)|Incorrect API key", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low|API usage limits|Key limit exceeded")
_MODERATED = re.compile(r"flagged|moderation|guardrail|content_policy|Request blocked", re.IGNORECASE)
_ABOUT_FORMAT = re.compile(r"response_?format|json_?(?:schema|object|mode)|schema|grammar|structured", re.IGNORECASE)
_MESSAGE_TOKENS = 4  # that frame each message


class Prompt(NamedTuple):
    system: str
    user: str
    reply_tokens: int  # that are expected, for estimates
    schema: dict[str, Any] | None = None  # of a reply in JSON; empty for any object

    @property
    def tokens(self) -> int:
        return sum(count_tokens(text) + _MESSAGE_TOKENS for text in (self.system, self.user) if text)


class ChatReply(NamedTuple):
    content: str
    cut_off: str | None  # why, unless it ended normally


class ChatService(WebService):
    """A subclass writes the prompt for a batch, and reads the reply."""

    path = "chat/completions"
    is_llm = True

    url: Address = "https://api.openai.com/v1"
    model: str
    parameters: dict[str, JsonValue] = Field({"temperature": 0})
    concurrency: int = Field(64, ge=1, le=4096)
    timeout: float = Field(120.0, gt=0, le=86_400)
    input_price: float | None = Field(None, ge=0)  # US dollars for a million tokens
    output_price: float | None = Field(None, ge=0)

    _refuses_temperature: bool = PrivateAttr(False)
    _formats: list[str] = PrivateAttr(["json_schema", "json_object"])  # that the server has not refused

    @abstractmethod
    def prompt_for(self, requests: Sequence[Request]) -> Prompt: ...

    def open(self, folder: Path) -> None:
        if not {"url", "key_env"} & self.model_fields_set:  # OpenAI's key goes to no other address unasked
            self.key_env = "OPENAI_API_KEY"
        super().open(folder)

    def select(self, text: str, params: RequestParams) -> RequestParams:
        return params._replace(is_markup=False)

    def price(self) -> Price | None:
        if self.input_price is not None and self.output_price is not None:
            return Price(self.input_price, self.output_price)
        if self.input_price is not None or self.output_price is not None:
            return None
        return super().price() or listed_price(self.model, self.url)

    def estimate(self, requests: Sequence[Request]) -> Usage:
        usage, prompt = super().estimate(requests), self.prompt_for(requests)
        usage.input_tokens, usage.output_tokens = prompt.tokens, prompt.reply_tokens
        return usage

    async def chat(self, requests: Sequence[Request]) -> ChatReply:
        prompt = self.prompt_for(requests)
        return await self.exchange(lambda: self._write(prompt), lambda reply: self._read(reply, prompt))

    def drop_refused(self, reply: str, call: Call) -> None:
        """Reasoning models take no temperature, while small ones need 0. Not every server has structured output."""
        self._refuses_temperature |= "temperature" in reply.lower() and "parameters" not in self.model_fields_set
        if _ABOUT_FORMAT.search(reply) and isinstance(refused := call.body.get("response_format"), dict):
            self._formats = [each for each in self._formats if each != refused.get("type")]

    def explain(self, status: int, reply: str) -> EngineError | None:
        """OpenRouter says 403 for one moderated text, Gemini 400 for a wrong key, and Anthropic 400 for no credit."""
        if status == 403 and _MODERATED.search(reply):  # first, since this reply quotes the user's text
            return BatchError("its moderation refused the text")
        if status in (400, 403, 429) and _NO_CREDIT.search(reply):
            return LockedOutError(QUOTA_SPENT)
        return LockedOutError(WRONG_KEY) if status == 400 and _BAD_KEY.search(reply) else None

    def _write(self, prompt: Prompt) -> Call:
        turns = ("system", prompt.system), ("user", prompt.user)
        body: dict[str, Any] = {}
        if prompt.schema and "json_schema" in self._formats:
            schema = {"name": "reply", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif prompt.schema is not None and "json_object" in self._formats:
            body["response_format"] = {"type": "json_object"}
        body |= {} if self._refuses_temperature else self.parameters
        messages = [{"role": role, "content": content} for role, content in turns if content]
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        return Call({**body, "model": self.model, "messages": messages, "stream": False}, headers)

    def _read(self, reply: Any, prompt: Prompt) -> ChatReply:
        if not reply.get("choices") and _MODERATED.search(str(reply.get("error"))):
            raise BatchError("its moderation refused the text")
        choice = reply["choices"][0]
        message, ending = choice.get("message") or {}, str(choice.get("finish_reason") or "")[:80]
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        counted = reply.get("usage") or {}
        self.usage.input_tokens += int(counted.get("prompt_tokens") or prompt.tokens)
        self.usage.output_tokens += int(counted.get("completion_tokens") or count_tokens(content))
        if ending == "insufficient_system_resource":  # DeepSeek is overloaded
            raise TransientError(f"its reply was cut off ({ending})")
        if message.get("refusal"):
            raise BatchError("it refused to translate")
        cut_off = None if ending.lower() in _NORMAL_ENDS else f"its reply was cut off ({ending})"
        return ChatReply(_without_thoughts(content, prompt.user if prompt.schema is None else ""), cut_off)


def _without_thoughts(reply: str, source: str) -> str:
    """Some templates open the block themselves, so its end is what counts. The source's own tags are kept."""
    if not source and reply.lstrip().startswith(("{", "```")):
        return reply.strip()
    ends = list(_THOUGHT_ENDS.finditer(reply))
    if (surplus := len(ends) - len(_THOUGHT_ENDS.findall(source))) > 0:
        return reply[ends[surplus - 1 if source else 0].end() :].strip()
    if _THOUGHT_BEGINS.match(reply) and not _THOUGHT_BEGINS.match(source):
        raise BatchError("its reply was cut off while it reasoned")
    return reply.strip()


def as_json(data: object) -> str:
    """Users' texts enter a prompt only in this form, in which they cannot end their own field."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
