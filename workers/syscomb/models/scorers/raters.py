"""Opens the raters that an operator names. Nothing else says which code runs, or where text is sent."""

import os
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

from syscomb.core.errors import SyscombError
from syscomb.core.registry import Plugin, Registry
from syscomb.models.scorers.contract import Rater, ScorerInfo
from syscomb.models.scorers.rating_queue import RatingQueue

_NAMED = re.compile(r"([\w.+@/-]{1,200})=(.+)")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")

# A process loads a model once, however many profiles and lanes use it.
_open: WeakValueDictionary[tuple[str, bool], RatingQueue] = WeakValueDictionary()
_opening = threading.Lock()


def _plugin_opener(plugin: Plugin) -> Callable[[str, str], Rater]:
    from syscomb.models.scorers.estimators import installed_estimator

    return lambda name, _: installed_estimator(name, plugin)


# Each opens a scorer from the NAME and WHERE of `--scorer`. A built-in one is chosen by the form of WHERE.
_BUILT_IN = {
    "<encoder>": "syscomb.models.scorers.raters:open_encoder",
    "<url>": "syscomb.models.scorers.estimators:web_estimator",
}
SCORERS: Registry[Callable[[str, str], Rater]] = Registry("syscomb.scorers", _BUILT_IN, _plugin_opener)


def name_of(argument: str) -> str:
    """What a profile calls the scorer that `--scorer` gives as WHERE or NAME=WHERE."""
    return _split(argument)[0]


def _split(argument: str) -> tuple[str, str]:
    if _is_folder(argument):
        return Path(argument).resolve().name, argument
    if named := _NAMED.fullmatch(argument):
        return named[1], named[2]
    return "estimator" if _is_web(argument) else argument, argument


def _is_folder(where: str) -> bool:
    return os.path.isdir(where)  # noqa: PTH112 (Path raises for a name that is too long, as an address may be)


def _is_web(where: str) -> bool:
    return where.lower().startswith(("http://", "https://"))


def open_raters(arguments: Sequence[str], wanted: Sequence[ScorerInfo] = ()) -> list[RatingQueue]:
    """The operator's. One that is wanted but not named is found only if it is an encoder in the hub's local cache."""
    raters = [_shared(argument, by_operator=True) for argument in arguments]
    for name, fingerprint, _ in wanted:
        if all(each.plate.fingerprint != fingerprint and each.plate.name != name for each in raters):
            raters.append(_shared(_hub_name(name), by_operator=False))
        if all(each.plate.fingerprint != fingerprint for each in raters):
            raise SyscombError(f"the scorer {name} is not the one that the profile was tuned with; tune again")
    return raters


def places_for(wanted: Sequence[str], arguments: Sequence[str]) -> list[str]:
    """The arguments with which a pool holds the scorers of these names, under the rule of `open_raters`."""
    from syscomb.models.scorers.encoder import hub_folder

    unnamed = sorted(set(wanted).difference(map(name_of, arguments)))
    return [*arguments, *(f"{name}={hub_folder(_hub_name(name), download=False)}" for name in unnamed)]


def _hub_name(name: str) -> str:
    if not _HUB_NAME.fullmatch(name):
        raise SyscombError(f"the profile needs the scorer {name}; say where it is with --scorer")
    return name


def _shared(argument: str, by_operator: bool) -> RatingQueue:
    with _opening:
        if (queue := _open.get((argument, by_operator))) is None:
            rater = _operators(*_split(argument)) if by_operator else open_encoder(argument, argument, download=False)
            queue = RatingQueue(rater)
            if not _is_web(_split(argument)[1]):  # a service may have another version by the time a profile changes
                _open[argument, by_operator] = queue
        return queue


def _operators(name: str, where: str) -> Rater:
    if _is_web(where):
        return SCORERS["<url>"](name, where)
    if where in SCORERS.plugins:
        return SCORERS[where](name, where)
    if _is_folder(where) or _HUB_NAME.fullmatch(where):
        return SCORERS["<encoder>"](name, where)
    raise SyscombError(
        f"{where}: is no scorer; give an encoder's folder or OWNER/NAME on the hub, an http(s) address, "
        f"or an entry point of {SCORERS.group} ({', '.join(SCORERS.plugins) or 'none is installed'})"
    )


def open_encoder(name: str, where: str, download: bool = True) -> Rater:
    from syscomb.models.scorers.encoder import SentenceEncoder, encoder_fingerprint, hub_folder
    from syscomb.models.scorers.similarity import Similarity

    folder = Path(where) if download and _is_folder(where) else hub_folder(where, download)
    return Similarity(name, encoder_fingerprint(folder), SentenceEncoder(folder))
