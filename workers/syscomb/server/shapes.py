"""The bodies of syscomb's own routes. They check requests, and the OpenAPI document is written from them."""

from collections.abc import Sequence
from typing import Annotated, Any, NotRequired, Required, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, FiniteFloat, with_config
from typing_extensions import TypedDict

from syscomb.core.options import OPTION_SPECS, OPTION_TYPES, STYLES, Mode
from syscomb.core.records import Status
from syscomb.core.verdicts import Severity
from syscomb.formats.json_lines import BESIDE_OUTPUTS
from syscomb.server.refusals import MAX_DEADLINE, MAX_TEXTS

_Item = TypeVar("_Item")

TAG_PATTERN = r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,6}"
Tag = Annotated[str, Field(pattern=f"^{TAG_PATTERN}$", examples=["de"])]
# Going over the limit is answered with 413, so the schema does not call it invalid.
Several = Annotated[
    list[_Item],
    Field(max_length=MAX_TEXTS, fail_fast=True, json_schema_extra=lambda schema: schema.pop("maxItems", None)),
]
SomeTexts = str | Annotated[Several[str], Field(min_length=1)]  # a form cannot hold an empty list
ProfileName = Annotated[str | None, Field(description="By default the first that fits the languages")]


# To JSON, 2.0 is a whole number.
_WHOLE = BeforeValidator(lambda value: int(value) if type(value) is float and value.is_integer() else value)
_LENGTH: Any = OPTION_TYPES["max_length"]
_NARROWER: dict[str, Any] = {
    "source_lang": Tag,
    "target_lang": Tag,
    "max_length": Annotated[_LENGTH, _WHOLE],
    "style": tuple[Annotated[str, Field(json_schema_extra={"enum": [*STYLES]})], ...],
}


def _option(name: str) -> Any:
    return Annotated[(_NARROWER.get(name) or OPTION_TYPES[name]) | None, Field(description=OPTION_SPECS[name].summary)]


# `as_options` refuses unknown names, with a better message.
AskedOptions: Any = with_config(ConfigDict(extra="allow", json_schema_extra={"additionalProperties": False}))(
    TypedDict("AskedOptions", {name: _option(name) for name in OPTION_SPECS}, total=False)  # type: ignore[operator]
)
_BesideOutputs: Any = TypedDict(  # type: ignore[misc]
    "_BesideOutputs", {name: _option(name) for name in BESIDE_OUTPUTS}, total=False
)


class ScoredText(TypedDict):
    text: str
    score: NotRequired[FiniteFloat | None]


_NBest = Annotated[list[str | ScoredText | tuple[str, FiniteFloat | None]], Field(fail_fast=True)]


class CombineBody(_BesideOutputs, total=False):
    """One record of JSON Lines."""

    outputs: Required[Annotated[dict[str, str | ScoredText | _NBest | None], Field(fail_fast=True)]]
    source: str | None
    id: Annotated[str | int | None, _WHOLE]
    profile: ProfileName
    options: AskedOptions | None


class _Asking(TypedDict, total=False):
    deadline: Annotated[float, Field(gt=0, le=MAX_DEADLINE, description="Seconds to wait for the engines")] | None
    quorum: Annotated[int, Field(ge=1, le=2**31, description="Go ahead once so many have translated"), _WHOLE] | None
    profile: ProfileName
    options: AskedOptions | None


class TranslateBody(_Asking):
    text: str | Several[str]


class ExplainBody(_Asking):
    """With `outputs` they are combined. Without, the engines are asked."""

    source: str
    outputs: NotRequired[Annotated[dict[str, str], Field(fail_fast=True)]]


class WordReply(TypedDict):
    text: str
    start: int
    end: int
    confidence: float
    engines: list[str]


class FaultReply(TypedDict):
    name: str
    span: tuple[int, int]
    detail: str


class MarkedErrorReply(TypedDict):
    span: Annotated[tuple[int, int], Field(description="Empty for an omission")]
    text: str
    severity: Severity
    note: str


class ResultReply(TypedDict):
    """As `syscomb combine --format jsonl` writes it."""

    id: str | None
    text: str
    status: Status
    confidence: float
    risk: float
    mode: Mode
    engines: list[str]
    missing: list[str]
    degraded: list[str]
    set_aside: dict[str, str]
    faults: list[FaultReply]
    verdict: Annotated[
        list[MarkedErrorReply] | None, Field(description="The judge's errors that remain, if it read any")
    ]
    length_offset: float
    profile_hash: str
    error: str | None
    words: list[WordReply]


class Reasons(TypedDict):
    """In plain words."""

    engines: Annotated[dict[str, str], Field(description="By engine, why it was set aside")]
    marks: Annotated[list[str], Field(description="The result's marks that no fault or error explains")]


class ExplainReply(TypedDict):
    result: ResultReply
    outputs: dict[str, str]
    errors: Annotated[dict[str, str], Field(description="By engine, why it gave no output")]
    reasons: Reasons
    drawing: Annotated[str | None, Field(description="The page that `syscomb explain --html` writes")]


def listed(given: _Item | list[_Item]) -> Sequence[_Item]:
    return given if isinstance(given, list) else [given]
