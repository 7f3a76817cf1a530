"""A profile: everything that tuning learns, in one readable file."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationError,
    model_serializer,
)

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines, write_atomically
from syscomb.core.language_tags import fallbacks, normal_tag
from syscomb.core.options import Mode, Options, Preset

_log = logging.getLogger(__name__)
_warned_of_engines: set[str] = set()  # profiles' hashes

VERSION = 1

# Results and jobs store a profile's hash, so it must never change. Every new field belongs here.
_HASHED_IF_SET = {"in_search", "source_lang", "target_lang", "selection", "scorers"}

# How loosely a profile fits, beyond any fallback: one for pt-BR where pt is asked for, and one for no language.
_NARROWER, _ANY_LANGUAGE = 10, 100

_Number = Annotated[float, Field(ge=-1e6, le=1e6)]
_Share = Annotated[float, Field(ge=0, le=1e6)]
_Language = Annotated[str, AfterValidator(partial(normal_tag, "a profile's language"))]
_Terms = tuple[_Number, _Number, _Number, _Number]


class _Part(BaseModel):
    """A field's default is part of the format, since a file may leave the field out: never change one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_serializer(mode="wrap")
    def _serialize(self, handler: SerializerFunctionWrapHandler, info: SerializationInfo) -> dict[str, Any]:
        fields: dict[str, Any] = handler(self)
        for name in fields.keys() & _HASHED_IF_SET if info.context == "hash" else ():
            if getattr(self, name) == type(self).model_fields[name].default:
                del fields[name]
        return fields


class Weights(_Part):
    """One weight for each feature of a path."""

    # The number of its n-grams that a reference can be expected to have.
    agreement_1: _Number = 1.0
    agreement_2: _Number = 1.0
    agreement_3: _Number = 1.0
    agreement_4: _Number = 1.0
    # The number of its n-grams that no engine wrote there.
    unseen_2: _Number = -1.0
    unseen_3: _Number = -0.1
    unseen_4: _Number = -0.03
    # Counts of its tokens, of two kinds of them, and of its changes of engine.
    words: _Number = -0.95
    content_words: _Number = 0.0
    punctuation: _Number = 0.0
    splices: _Number = -0.15


class Engine(_Part):
    """An engine whose `agreement` is all zeros is dropped: it speaks only when no other does."""

    agreement: tuple[_Share, _Share, _Share, _Share] = (1.0, 1.0, 1.0, 1.0)  # its weight in n-grams of each order
    votes: _Number = 0.05  # weight of its slot votes, which are normalised by the engines present


class Lists(_Part):
    """How n-best ranks and the scores that come with outputs change a hypothesis's weight."""

    rank_decay: Annotated[float, Field(ge=0, le=10)] = 1.0
    score_within_engine: _Number = 0.0
    score_across_engines: _Number = 0.0


class Selection(_Part):
    """Rates whole texts in `select` mode, in place of `Weights`. The unit is the spread of people's scores."""

    agreement: _Number = 1.5  # of its F-score against the engines, by their weights
    length: _Number = 0.0  # of the logarithm of its length over the engines' mean
    length_gap: _Number = 0.0  # of that logarithm without its sign
    score: _Number = 0.0  # of the score that came with it
    engines: dict[str, _Number] = {}


class TunedScorer(_Part):
    """It says which model, and never where that is: see scorers.opening."""

    name: str
    fingerprint: Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
    weights: dict[str, _Number]  # by feature, for each token of the segment
    margin: _Share  # a candidate that is further behind the best, for each token, is not scored
    usual: float = 0.0  # the weighted sum of a result's features, on average
    doubt: _Share = 0.0  # log odds of a major error, for each unit that a result is below that


class ModelFile(_Part):
    path: Path  # relative to the profile in its file, absolute once loaded
    fingerprint: str


class LanguageModel(ModelFile):
    weight: _Number = 0.0  # of the log10 probability
    unknown_weight: _Number = 0.0  # of the count of unknown words
    in_search: bool = False  # whether it guides the search, besides rating what that finds


class Profile(_Part):
    """The defaults serve any engines, with equal weights."""

    version: Literal[1] = 1
    tuned_on: dict[str, JsonValue] = {}
    mode: Mode | None = None  # None selects with up to two engines, and mixes words with more
    preset: Preset = "best"
    alignment: Literal["incremental", "pairwise"] = "incremental"
    mixing: Literal["clauses", "splices", "free"] = "clauses"
    protect: tuple[str, ...] = ()
    weights: Weights = Weights()
    engines: dict[str, Engine] = {}
    lists: Lists = Lists()
    # Per order, from an n-gram's share of the votes to its log odds: see combiner.features.agreement.curve_terms.
    curve: tuple[_Terms, _Terms, _Terms, _Terms] = (
        (-2.3, 0.6, 2.1, 1.5),
        (-3.1, 0.8, 2.5, 0.8),
        (-3.8, 0.9, 2.9, 0.5),
        (-4.3, 0.9, 3.1, 0.4),
    )
    quote_preference: tuple[_Share, _Share, _Share] = (1.0, 1.0, 1.0)  # straight, “curly” and „low“ marks
    length_ratio: Annotated[float, Field(gt=0)] | None = None  # tokens of the result per token of the source
    adapt_length: bool = False
    language_models: tuple[LanguageModel, ...] = ()
    case_model: ModelFile | None = None
    lexicon: ModelFile | None = None
    word_bias: dict[str, _Number] = {}  # log odds, for every n-gram that holds the word
    source_lang: _Language | None = None
    target_lang: _Language | None = None
    selection: Selection | None = None
    scorers: tuple[TunedScorer, ...] = ()

    @cached_property
    def hash(self) -> str:
        """Identifies what the profile does, wherever its files are."""
        fields = _with_paths(self, lambda _: Path()).model_dump(mode="json", exclude={"tuned_on"}, context="hash")
        return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:16]

    def but(self, **changes: Any) -> "Profile":
        return Profile(**{name: getattr(self, name) for name in Profile.model_fields} | changes)

    def adapts(self, override: bool | None) -> bool:
        """Whether length is adapted, given a caller's wish."""
        return (self.adapt_length if override is None else override) and bool(self.length_ratio)

    def check_engines(self, names: Collection[str]) -> None:
        """An engine that the profile lacks is not asked. If its output is given anyway, it has the median weight."""
        if not (unknown := [name for name in names if self.engines and name not in self.engines]):
            return
        if len(unknown) == len(names):
            raise SyscombError(
                f"the profile does not know the engine {unknown[0]!r}, only {', '.join(self.engines)}; "
                "use those names, as NAME=PATH for a file, or tune again"
            )
        if self.hash not in _warned_of_engines:
            _warned_of_engines.add(self.hash)
            _log.warning(
                "the profile does not know the engine %r, which is not asked, or else has the median weight; "
                "tune again with it",
                unknown[0][:64],
            )

    def judged_mode(self, options: Options) -> Mode:
        """A profile that was tuned on scores selects only because mixes had none. A judge's marks can tell."""
        return options.mode or (None if self.selection else self.mode) or "sentence"

    def check_pair(self, options: Options) -> None:
        if _distance(self, options) is None:
            raise _wrong_pair([self], options)


def _distance(profile: Profile, options: Options) -> int | None:
    """How loosely the profile's languages fit the request's: 0 if they are the same, None if they are others."""
    total = 0
    for tuned, asked in (profile.source_lang, options.source_lang), (profile.target_lang, options.target_lang):
        if asked and not tuned:
            total += _ANY_LANGUAGE
        elif asked and tuned:
            if tuned not in fallbacks(asked) and asked not in fallbacks(tuned):
                return None
            total += fallbacks(asked).index(tuned) if tuned in fallbacks(asked) else _NARROWER
    return total


def _wrong_pair(profiles: Sequence[Profile], options: Options) -> SyscombError:
    def pair(of: Profile | Options) -> str:
        return f"{of.source_lang or 'any language'} to {of.target_lang or 'any language'}"

    served = ", ".join(dict.fromkeys(map(pair, profiles)))
    return SyscombError(f"there is no profile for {pair(options)}, only for {served}; tune one for this pair")


def profile_for_pair(profiles: Sequence[Profile], options: Options) -> Profile:
    """The first of those that fit the request's languages best. A request for pt-BR falls back to pt."""
    distances = [_distance(profile, options) for profile in profiles]
    if not (fitting := [distance for distance in distances if distance is not None]):
        raise _wrong_pair(profiles, options)
    return profiles[distances.index(min(fitting))]


def _with_paths(profile: Profile, move: Callable[[Path], Path]) -> Profile:
    def moved(file: ModelFile | None) -> ModelFile | None:
        return file and file.model_copy(update={"path": move(file.path)})

    return profile.but(
        language_models=tuple(map(moved, profile.language_models)),
        case_model=moved(profile.case_model),
        lexicon=moved(profile.lexicon),
    )


def load_profile(path: Path) -> Profile:
    remedy = "mend it, or make a new one with `syscomb tune`"
    try:
        fields = json.loads("\n".join(read_lines(path)))
    except (ValueError, RecursionError) as error:
        raise SyscombError(f"{path}: the profile is not valid JSON ({error}); {remedy}") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("version"), int):
        raise SyscombError(
            f"{path}: is no profile, since it has no version as a whole number; make one with `syscomb tune`"
        )
    if fields["version"] > VERSION:
        raise SyscombError(f"{path}: the profile has version {fields['version']}, after {VERSION}; upgrade syscomb")
    try:
        profile = Profile.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise SyscombError(f"{path}: the profile is damaged at {where} ({fault['msg']}); {remedy}") from None
    return _with_paths(profile, lambda model: Path(os.path.normpath(path.resolve().parent / model)))


def as_profile(given: str | os.PathLike[str] | Profile | None) -> Profile:
    return given if isinstance(given, Profile) else load_profile(Path(given)) if given else Profile()


def profile_bytes(profile: Profile, folder: Path) -> bytes:
    """The file's content, if it is to be kept in this folder."""
    relative = _with_paths(profile, lambda model: Path(os.path.relpath(model.absolute(), folder)))
    return (json.dumps(relative.model_dump(mode="json"), indent=1, ensure_ascii=False) + "\n").encode()


def save_profile(profile: Profile, path: Path) -> None:
    with write_atomically(path) as stream:
        stream.write(profile_bytes(profile, path.resolve().parent))
