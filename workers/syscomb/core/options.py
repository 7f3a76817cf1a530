"""What a request may ask for. Flags, JSON Lines and messages all derive from the fields of `Options`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, get_args

from annotated_types import Interval

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import normal_tag
from syscomb.core.limits import MAX_PATTERN_CHARACTERS, MAX_TERMS
from syscomb.core.pattern_size import written_out_length
from syscomb.core.quote_marks import QUOTE_STYLES

Mode = Literal["select", "sentence", "word"]
Preset = Literal["fast", "best"]

STYLES = ("familiar", "polite", "Hans", "Hant", "Cyrl", "Latn", *QUOTE_STYLES)
_MAX_TERM_CHARACTERS = 100_000  # of one kind
_LARGEST_COUNT = 2**53 - 1  # that every language's numbers hold exactly


class OptionSpec(NamedTuple):
    summary: str
    checked: Callable[[str, Any], Any]  # from the option's name and a value to the value to keep, or a SyscombError
    flag: str | None  # None if a command line cannot give it


def _option(default: object, flag: str | None, checked: Callable[[str, Any], Any], summary: str) -> Any:
    return field(default=default, metadata={"spec": OptionSpec(summary, checked, flag)})


def _one_of(choices: Any, name: str, value: object) -> object:
    if value not in get_args(choices):
        raise SyscombError(f"there is no {name} {value!r}; choose {' or '.join(get_args(choices))}")
    return value


def _texts(name: str, texts: object) -> tuple[str, ...]:
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise SyscombError(f"{name} must be a list of texts")
    if len(texts) > MAX_TERMS:
        raise SyscombError(f"{name} has {len(texts)} entries, over the limit of {MAX_TERMS}; send those in use")
    if sum(map(len, texts)) > _MAX_TERM_CHARACTERS:
        raise SyscombError(f"{name} is over the limit of {_MAX_TERM_CHARACTERS} characters in all; send those in use")
    return tuple(texts)


def _text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise SyscombError(f"{name} must be text")
    return text


def _styles(name: str, styles: object) -> tuple[str, ...]:
    for style in (checked := _texts(name, styles)):
        if style not in STYLES:
            raise SyscombError(f"there is no {name} {style[:40]!r}; choose from {' '.join(STYLES)}")
    return checked


def _term_pairs(name: str, pairs: Any) -> tuple[tuple[str, ...], ...]:
    pairs = list(pairs.items()) if isinstance(pairs, Mapping) else pairs
    if not isinstance(pairs, list | tuple) or not all(
        isinstance(pair, list | tuple) and [*map(type, pair)] == [str, str] for pair in pairs
    ):
        raise SyscombError(f"{name} must be a list of pairs, each of a source term and its target term")
    for side in zip(*pairs, strict=True):
        _texts(name, side)
    return tuple(map(tuple, pairs))


def _patterns(name: str, given: object) -> tuple[str, ...]:
    patterns = _texts(name, given)
    if any(sum(map(length, patterns)) > MAX_PATTERN_CHARACTERS for length in (len, written_out_length)):
        raise SyscombError(
            f"{name} is over the limit of {MAX_PATTERN_CHARACTERS} characters, with each {{n}} written out; shorten it"
        )
    return patterns


def _characters(name: str, count: object) -> int:
    if type(count) is not int or count < 0:
        raise SyscombError(f"{name} must be a whole number of characters, 0 or more")
    return count


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """What a request may ask for. None leaves the choice to the profile."""

    mode: Mode | None = _option(
        None,
        "--mode",
        partial(_one_of, Mode),
        "Change engine never, between sentences, or between words. Default: the profile's.",
    )
    preset: Preset | None = _option(None, "--preset", partial(_one_of, Preset), "Default: the profile's, or best.")
    required: tuple[str, ...] = _option((), "--require", _texts, "Terms that a result should have.")
    forbidden: tuple[str, ...] = _option((), "--forbid", _texts, "Terms that no result should have.")
    max_length: Annotated[int, Interval(ge=0, le=_LARGEST_COUNT)] | None = _option(
        None, "--max-length", _characters, "Characters that a result should not exceed."
    )
    protect: tuple[str, ...] = _option((), "--protect", _patterns, "Regular expressions whose matches stay whole.")
    source_lang: str | None = _option(None, "--source-lang", normal_tag, "The source's language, as in de or pt-BR.")
    target_lang: str | None = _option(None, "--target-lang", normal_tag, "The language to translate into.")
    document: str | None = _option(
        None, "--document", _text, "An id. Neighbouring segments of a file or job that share it are kept consistent."
    )
    style: tuple[str, ...] = _option(
        (), "--style", _styles, "For a document: familiar, polite, a script, or quotation marks."
    )
    context: str | None = _option(None, None, _text, "What tells this source from the same words in its document.")
    glossary: tuple[tuple[str, str], ...] = _option(
        (), None, _term_pairs, "The pairs of source term and target term that apply to this segment."
    )
    key: str | None = _option(None, None, _text, "The unit's key in its catalogue.")
    note: str | None = _option(None, None, _text, "The developer's note to translators.")
    plural_form: str | None = _option(None, None, _text, "The plural form that is wanted, such as few.")
    instructions: str | None = _option(
        None, "--instructions", _text, "What a translator would be told of the product and its readers."
    )
    neighbours: tuple[str, ...] = _option((), None, _texts, "The source texts around this one.")
    examples: tuple[tuple[str, str], ...] = _option(
        (), None, _term_pairs, "People's translations of similar texts, as pairs of source and translation."
    )

    def __post_init__(self) -> None:
        for name, spec in OPTION_SPECS.items():
            if (value := getattr(self, name)) is not _DEFAULTS[name]:
                object.__setattr__(self, name, spec.checked(name, value))


OPTION_SPECS: dict[str, OptionSpec] = {each.name: each.metadata["spec"] for each in fields(Options)}
OPTION_TYPES: dict[str, Any] = {each.name: each.type for each in fields(Options)}
_DEFAULTS = {each.name: each.default for each in fields(Options)}
NO_OPTIONS = Options()


def as_options(given: Options | Mapping[str, Any] | None, base: Options = NO_OPTIONS) -> Options:
    """Take options by name on top of `base`. A value of None counts as not given."""
    if isinstance(given, Options):
        return given
    if not isinstance(given, Mapping | None):
        raise SyscombError("options must be a dict by name, or a syscomb.Options")
    for name in (given or {}).keys() - OPTION_SPECS.keys():
        raise SyscombError(f"there is no option {name!r}; use {', '.join(OPTION_SPECS)}")
    changes = {name: value for name, value in (given or {}).items() if value is not None}
    options = replace(base, **changes) if changes else base
    return NO_OPTIONS if options == NO_OPTIONS else options  # the stages take a short cut for this very object


def options_by_name(options: Options, always: Collection[str] = ()) -> dict[str, Any]:
    """Those that differ from their defaults, and those named in `always`."""
    values = {name: getattr(options, name) for name in OPTION_SPECS}
    return {name: value for name, value in values.items() if name in always or value != _DEFAULTS[name]}
