"""The judge as a service, so that it has the same limits, retries and cache as an engine."""

from collections.abc import Hashable, Sequence
from typing import Any

from pydantic import Field

from syscomb.judge import prompt, repair
from syscomb.judge.verdicts import read_reply
from syscomb.remote.briefing import looks_like_an_order, shared_part
from syscomb.remote.chat import ChatService, Prompt
from syscomb.remote.contract import Answer
from syscomb.remote.errors import CrashError, EngineError
from syscomb.remote.requests import Request, RequestParams

_LIVE_BATCH = 4  # segments; a model writes its verdicts one after another, while the caller waits


class LeftOutError(EngineError):
    """The reply had verdicts on other segments, so asking again for this one may help."""


class JudgeService(ChatService):
    """Its fields are the settings under [judge]."""

    needs_target = False

    repair: bool = True
    batch_texts: int = Field(50, ge=1)  # segments
    batch_characters: int = Field(24_000, ge=1)
    timeout: float = Field(300.0, gt=0, le=86_400)

    def identity(self) -> dict[str, Any]:
        settings = {name: value for name, value in super().identity().items() if name != "repair"}
        return settings | {"instructions": [prompt.INSTRUCTIONS, repair.INSTRUCTIONS]}

    def batch_key(self, request: Request) -> Hashable:
        """A repair writes text, so no other segment is ever in its prompt."""
        if repair.is_repair(request):
            return request
        (segment,) = prompt.shown_segments([request])
        texts = segment["source"], *segment["candidates"].values(), segment.get("note", ""), segment.get("context", "")
        return request if any(map(looks_like_an_order, texts)) else shared_part(request.params)

    def batch_size(self, params: RequestParams) -> int:
        return min(self.batch_texts, _LIVE_BATCH) if params.caller.is_live else self.batch_texts

    def prompt_for(self, requests: Sequence[Request]) -> Prompt:
        is_repair = repair.is_repair(requests[0])
        return repair.repair_prompt(requests[0]) if is_repair else prompt.comparison_prompt(requests)

    async def answer(self, requests: Sequence[Request]) -> Sequence[Answer]:
        content, cut_off = await self.chat(requests)
        if repair.is_repair(requests[0]):
            return [repair.read_correction(content, requests[0]) or EngineError(cut_off or "it gave no correction")]
        verdicts = read_reply(content, prompt.shown_segments(requests))
        if not any(verdicts):
            raise CrashError(cut_off or "its reply holds no verdict; choose a stronger model")
        return [verdict or LeftOutError(cut_off or "its reply left a segment out") for verdict in verdicts]
