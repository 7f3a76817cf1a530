"""The profiles that a worker serves, kept in step with their files."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from syscomb.core.errors import SyscombError
from syscomb.core.options import as_options
from syscomb.core.profile import Profile, load_profile, profile_for_pair
from syscomb.kafka import metrics
from syscomb.kafka.wire.messages import BadRecordError

_log = logging.getLogger(__name__)
_Loaded = TypeVar("_Loaded")

_EARLIER_VERSIONS = 4  # kept for the jobs that are pinned to them


def name_profiles(arguments: Sequence[str]) -> dict[str, Path]:
    """Read `PATH` or `NAME=PATH`. A profile's name is its file's stem unless one is given."""
    paths: dict[str, Path] = {}
    for argument in arguments:
        name, equals, path = argument.partition("=")
        if not equals or Path(argument).exists():
            name, path = Path(argument).stem, argument
        if name in paths:
            raise SyscombError(f"{path}: {paths[name]} is also named {name}; tell them apart with NAME=PATH")
        paths[name] = Path(path)
    return paths


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


class Profiles(Generic[_Loaded]):
    """What `load` makes of each profile, by name for live requests and by hash for jobs.

    The first profile is the default. The built-in one is always there for jobs, since `submit` uses it without
    `--profile`, as `combine` does. It is `Profile()`, whose hash no release may change, since jobs are pinned to it.
    """

    def __init__(self, arguments: Sequence[str], load: Callable[[Profile], _Loaded]) -> None:
        self._paths = name_profiles(arguments)
        self._load = load
        self._lock = threading.Lock()
        built_in = Profile()
        self._by_hash = {built_in.hash: load(built_in)}
        self._current: dict[str | None, tuple[Profile, _Loaded]] = {None: (built_in, self._by_hash[built_in.hash])}
        self._retired: list[str] = []
        self._stamps = {name: _stamp(path) for name, path in self._paths.items()}
        for name in self._paths:
            self._read(name)

    def get(self, name: str | None, options: Mapping[str, Any] | None = None) -> _Loaded | None:
        try:
            return self.named(name, options)
        except BadRecordError:
            return None

    def named(self, name: str | None, options: Mapping[str, Any] | None = None) -> _Loaded:
        """The profile for a request: the one that it names, or else the first that best fits its languages."""
        if name and name not in self._current:
            served = ", ".join(self._paths) or "only the built-in one"
            raise BadRecordError("profile", f"no profile is named {name}; this worker serves {served}")
        offered = [self._current[each] for each in ([name] if name else self._paths or [None])]
        if not (pair := {key: tag for key in ("source_lang", "target_lang") if (tag := (options or {}).get(key))}):
            return offered[0][1]
        try:
            chosen = profile_for_pair([profile for profile, _ in offered], as_options(pair))
        except SyscombError as error:
            raise BadRecordError("profile", str(error)) from None
        return next(loaded for profile, loaded in offered if profile is chosen)

    def with_hash(self, profile_hash: str) -> _Loaded | None:
        if profile_hash not in self._by_hash:
            self.refresh()  # another worker may have seen the change first
        return self._by_hash.get(profile_hash)

    def pinned(self, profile_hash: str) -> _Loaded:
        if (loaded := self.with_hash(profile_hash)) is None:
            raise BadRecordError(
                "profile", f"a worker lacks the job's profile ({profile_hash}); start all with the same --profile"
            )
        return loaded

    def refresh(self) -> None:
        """Take up the files that have changed. One that does not load leaves its last version in service."""
        with self._lock:
            for name, path in self._paths.items():
                if (stamp := _stamp(path)) != self._stamps[name]:
                    self._stamps[name] = stamp
                    try:
                        self._read(name)
                    except SyscombError as error:
                        metrics.PROFILE_STALE.labels(name).set(1)
                        _log.warning("keeping the earlier version of %s: %s", name, error)

    def _read(self, name: str) -> None:
        profile = load_profile(self._paths[name])
        if profile.hash not in self._by_hash:
            self._by_hash[profile.hash] = self._load(profile)
        if name in self._current:
            self._retired.append(self._current[name][0].hash)
        self._current[name] = profile, self._by_hash[profile.hash]
        self._retired = list(dict.fromkeys(self._retired))[-_EARLIER_VERSIONS:]
        for unused in set(self._by_hash) - {*self._retired, *(current.hash for current, _ in self._current.values())}:
            del self._by_hash[unused]
        metrics.name_engines(profile.engines)
        metrics.PROFILE_STALE.labels(name).set(0)
        _log.info("serving the profile %s (%s)", name, profile.hash)
