"""What translating some segments would use and cost, from the prompts that would be sent."""

from collections import defaultdict
from collections.abc import Sequence

from syscomb.core.records import Segment
from syscomb.core.verdicts import JUDGE
from syscomb.pipeline.judging import Judging, needs_reading
from syscomb.pipeline.routing import Route, request_for
from syscomb.pipeline.services import Services
from syscomb.pipeline.state import Run
from syscomb.remote.contract import Connector
from syscomb.remote.requests import Request, RequestParams
from syscomb.remote.service_queue import ServiceQueue
from syscomb.remote.usage import Usage

_ESCALATED = 5  # one segment in so many is taken to reach each next tier


def estimate(
    services: Services, judging: Judging | None, segments: Sequence[Segment], routes: Sequence[Route], run: Run
) -> dict[str, Usage]:
    """By engine, and for the judge. Texts that are asked for again, and repairs, cannot be foreseen."""
    requests: dict[str, list[Request]] = defaultdict(list)
    for number, (segment, route) in enumerate(zip(segments, routes, strict=True), 1):
        texts: list[str] = []
        for tier, names in enumerate(route.tiers):
            if number % _ESCALATED**tier:
                break
            for name in names:
                queue = services.engines[name]
                requests[name].append(request := request_for(queue.connector, segment, run.caller))
                # An answer that is still to come stands in as the source, made unlike the others.
                text = queue.cached(request) or f"{request.text} {len(texts)}"
                texts.append(segment.phrasing.restore(text) if segment.phrasing else text)
            if judging and judging.serves(segment) and needs_reading(segment.source, texts):
                requests[JUDGE].append(judging.comparison(segment, texts, run).request())
    return {name: services.queues[name].estimate(asked) for name, asked in requests.items()}


def cost_alone(connector: Connector, segments: Sequence[Segment]) -> float | None:
    """In US dollars, if this engine translated them all. None if its price is unknown."""
    params = (RequestParams(each.options.source_lang, each.options.target_lang) for each in segments)
    requests = map(Request, (each.source or "" for each in segments), params)
    return ServiceQueue("", connector).estimate(requests).cost
