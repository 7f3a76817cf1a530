"""The join: gathers a request's outputs until all have come, a quorum has, or its deadline passes.

Events and a clock go in, and closed requests come out. Times are in milliseconds, on whichever clock the caller keeps.
"""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_CAUSE_LENGTH, MAX_ENGINES, MAX_SEGMENT_BYTES
from syscomb.core.records import Output
from syscomb.pipeline.claims import REUSED_ID, Claim
from syscomb.pipeline.deadlines import Timetable, Window

Outcome = Literal["complete", "quorum", "deadline", "overflow", "unanswered", "rejected"]
# Of an output that came or was expected. A mismatched one answers another request with the same id.
Fate = Literal["used", "error", "missing", "late", "duplicate", "expired", "mismatched"]

_MAX_ANSWERS = 4 * MAX_ENGINES
_MAX_REMEMBERED = 200_000  # ids


@dataclass(frozen=True, slots=True)
class JoinSettings:
    deadline_ms: int  # after its creation, for a request that names none
    horizon_ms: int  # how long after its deadline a request is remembered
    quorum: int | None = None

    def deadline(self, fields: Mapping[str, Any], arrival: int) -> int:
        return fields.get("deadline") or (fields.get("created") or arrival) + self.deadline_ms


class Event(NamedTuple):
    """A request or an engine's answer. A bad request is `rejected`, and bytes that say nothing are `unreadable`."""

    kind: Literal["request", "output", "rejected", "unreadable"]
    id: str
    arrival: int
    # The join reads token, created, deadline, source, profile, engines and quorum, and keeps the rest for its caller.
    fields: Mapping[str, Any] = {}
    engine: str = ""
    output: Output = ""
    error: str | None = None
    offset: int = 0  # in the log, if there is one
    size: int = 0  # bytes
    headers: Sequence[Any] = ()  # the caller's


class RefusedEventError(SyscombError):
    def __init__(self, reason: Literal["expired", "oversize"], cause: str) -> None:
        super().__init__(cause)
        self.reason = reason


@dataclass(slots=True, kw_only=True)
class Gathered(Window):
    """What has come for one request."""

    id: str
    opened: int
    fields: dict[str, Any] = field(default_factory=dict)
    headers: Sequence[Any] = ()
    outputs: dict[str, Output] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # by engine
    error: str | None = None  # of the request itself
    heard: set[str] = field(default_factory=set)  # the engines with an output or an error
    source_bytes: int = 0
    text_bytes: int = 0
    is_asked: bool = False  # whether the request itself has come


class Closed(NamedTuple):
    request: Gathered
    outcome: Outcome
    expected: list[str]


class _Memory(NamedTuple):
    first_offset: int
    forget_at: int
    claim: Claim
    missing: Collection[str] | None = None  # when it closed; None if that is not known


def _text_bytes(output: Output) -> int:
    return len(output.encode()) if isinstance(output, str) else sum(len(text.encode()) for text, _ in output)


class Join:
    """`engines_of` gives a profile's engines, for requests that list none. `count` hears each output's fate once."""

    def __init__(
        self,
        settings: JoinSettings,
        engines_of: Callable[[str | None, Any], Collection[str]] = lambda profile, options: (),
        count: Callable[[str, Fate], None] = lambda engine, fate: None,
        timetable: Timetable[Gathered] | None = None,
    ) -> None:
        self.timetable = timetable or Timetable()
        self._settings = settings
        self._engines_of = engines_of
        self._count = count
        self._seen: OrderedDict[str, _Memory] = OrderedDict()  # open and closed ids, oldest first

    def accept(self, event: Event) -> Closed | None:
        """The request, if this event closes it. `advance` to the event's arrival first."""
        if (memory := self._seen.get(event.id)) and not self._is_first_callers(memory.claim, event):
            return self._turn_away(event)
        if (request := self._find_or_open(event, memory)) is None:
            return None
        self.timetable.grow(request, event.size)
        self._take_fields(request, event)
        if event.kind == "output":
            fate = self._add_answer(request, event)
            if not self.timetable.is_replay(event.offset):
                self._count(event.engine, fate)
        elif event.kind != "request":
            request.error = event.error

        if event.kind == "rejected":
            return self.close(event.id, "rejected")
        if (expected := self._expected(request)) and request.heard.issuperset(expected):
            return self.close(event.id, "complete")
        quorum = request.fields.get("quorum") or self._settings.quorum
        return self.close(event.id, "quorum") if quorum and len(request.outputs) >= quorum else None

    def advance(self, now: int) -> Iterator[Closed]:
        """Move the clock, which never goes back, and yield the requests whose deadlines it has passed."""
        self.timetable.clock = max(self.timetable.clock, now)
        while (request_id := self.timetable.overdue()) is not None:
            yield self.close(request_id, "deadline")

    def close(self, request_id: str, outcome: Outcome) -> Closed:
        request = self.timetable.remove(request_id)
        expected = list(self._expected(request))
        missing = tuple(engine for engine in expected if engine not in request.heard)
        if memory := self._seen.get(request_id):
            self._seen[request_id] = memory._replace(missing=missing if expected else None)
        if outcome != "rejected":
            for engine in missing[:_MAX_ANSWERS]:
                self._count(engine, "missing")
            if request.outputs:
                request.error = None
            else:
                outcome = "unanswered"
        return Closed(request, outcome, expected)

    def forget(self) -> None:
        """Drop the ids that are past the horizon, or too many."""
        seen, clock = self._seen, self.timetable.clock
        while seen and (len(seen) > _MAX_REMEMBERED or next(iter(seen.values())).forget_at < clock):
            seen.popitem(last=False)

    def release(self, request_id: str) -> None:
        """Drop a closed id at once, for a caller who knows that nothing more will come for it."""
        self._seen.pop(request_id, None)

    def remembers(self, request_id: str) -> bool:
        return request_id in self._seen

    def oldest_offset(self) -> int | None:
        """Where the oldest request that it remembers began."""
        return next((memory.first_offset for memory in self._seen.values()), None)

    def _expected(self, request: Gathered) -> Collection[str]:
        return request.fields.get("engines") or self._engines_of(
            request.fields.get("profile"), request.fields.get("options")
        )

    def _take_fields(self, request: Gathered, event: Event) -> None:
        """The request's own fields and headers outrank an output's echo of them, and those of a retry."""
        is_request = event.kind == "request" and not request.is_asked
        request.is_asked |= is_request
        if event.headers and (is_request or not request.headers):
            request.headers = event.headers
        if not is_request and event.fields.keys() <= request.fields.keys():
            return
        request.fields = {**request.fields, **event.fields} if is_request else {**event.fields, **request.fields}
        request.source_bytes = _text_bytes(request.fields.get("source", ""))
        if (deadline := self._settings.deadline(request.fields, request.opened)) != request.deadline:
            self.timetable.set_deadline(event.id, deadline)

    def _is_first_callers(self, claim: Claim, event: Event) -> bool:
        if event.kind in ("request", "rejected"):
            return claim.admits_request(event.fields, event.id in self.timetable.open)
        return claim.admits_output(event.fields)

    def _turn_away(self, event: Event) -> Closed | None:
        """A second caller's request fails at once, and leaves the first one's as it is."""
        if self.timetable.is_replay(event.offset) or event.kind == "unreadable":
            return None
        if event.kind == "output":
            self._count(event.engine, "mismatched")
            return None
        # An empty token tells a first caller who has one that this failure is not theirs.
        fields = {"token": "", **event.fields}
        refused = Gathered(id=event.id, deadline=0, opened=event.arrival, fields=fields, headers=event.headers)
        refused.first_offset, refused.error = event.offset, event.error or REUSED_ID
        return Closed(refused, "rejected", [])

    def _find_or_open(self, event: Event, memory: _Memory | None) -> Gathered | None:
        """The request that an event belongs to, unless it has closed or is too old to tell."""
        deadline = self._settings.deadline(event.fields, event.arrival)
        # An output may echo the creation time alone, so remember for at least as long as that would be let in.
        latest = max(deadline, (event.fields.get("created") or 0) + self._settings.deadline_ms)
        forget_at = latest + self._settings.horizon_ms
        request = self.timetable.open.get(event.id)
        is_replay = self.timetable.is_replay(event.offset)
        counts = event.kind == "output" and not is_replay
        if memory:
            # Once it has closed, nothing prolongs its memory, or one busy id could hold all others back.
            if forget_at > memory.forget_at and (request or is_replay):
                self._seen[event.id] = memory._replace(forget_at=forget_at)
            if counts and not request:
                is_late = memory.missing is None or event.engine in memory.missing
                self._count(event.engine, "late" if is_late else "duplicate")
        elif request is None and forget_at < self.timetable.clock:
            if event.kind == "request":
                raise RefusedEventError("expired", "the request came long after its deadline; check the sender's clock")
            if counts:
                self._count(event.engine, "expired")
        elif request is None:
            self._seen[event.id] = _Memory(event.offset, forget_at, claim := Claim())
            self._is_first_callers(claim, event)
            if self.timetable.may_open(event.offset):
                request = Gathered(id=event.id, first_offset=event.offset, deadline=deadline, opened=event.arrival)
                self.timetable.add(event.id, request)
        return request

    def _add_answer(self, request: Gathered, event: Event) -> Fate:
        if event.engine in request.heard or len(request.errors) >= _MAX_ANSWERS:
            return "duplicate"
        if event.error is not None:
            request.errors[event.engine] = event.error[:MAX_CAUSE_LENGTH]
            request.heard.add(event.engine)
            return "error"
        text_bytes = request.text_bytes + _text_bytes(event.output)
        too_long = text_bytes + request.source_bytes > MAX_SEGMENT_BYTES
        if too_long or len(request.outputs) >= _MAX_ANSWERS:
            limit = f"{MAX_SEGMENT_BYTES // 1024} KiB" if too_long else f"{_MAX_ANSWERS} outputs"
            raise RefusedEventError("oversize", f"this output takes its segment over the limit of {limit}")
        request.outputs[event.engine], request.text_bytes = event.output, text_bytes
        request.heard.add(event.engine)
        return "used"
