"""Files that are translated in the background, and held in memory until they are fetched."""

import asyncio
import logging
import re
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import decode_text, start_of
from syscomb.core.inputs import check_size
from syscomb.core.options import Options
from syscomb.core.records import Result, Segment
from syscomb.formats.contract import Languages
from syscomb.formats.known import CATALOGUES, format_of, open_catalogue
from syscomb.project.pending_units import PendingUnits
from syscomb.server.refusals import MAX_FILE_CHARACTERS, MAX_FILE_SEGMENTS, RefusalError

_log = logging.getLogger(__name__)

_KEPT_SECONDS = 3600
_MAX_HELD, _MAX_HELD_BYTES = 200, 256 * 2**20
_MAX_RUNNING = 4


class Upload(NamedTuple):
    name: str
    data: bytes


class OpenedUpload(NamedTuple):
    segments: Sequence[Segment]
    write: Callable[[Sequence[Result]], bytes]


@dataclass
class Translation:
    name: str
    size: int  # bytes
    characters: int
    id: str = field(default_factory=lambda: secrets.token_hex(16).upper())
    key: str = field(default_factory=lambda: secrets.token_hex(32).upper())
    task: "asyncio.Task[None] | None" = None
    data: bytes | None = None
    marked: int = 0  # results
    error: str | None = None
    ended: float | None = None  # by `monotonic`


def open_upload(upload: Upload, options: Options) -> OpenedUpload:
    """It blocks. The name only tells the format, and is never opened."""
    path = Path(re.sub(r"[^\w. -]", "_", re.split(r"[/\\]", upload.name)[-1])[-120:] or "file")
    if (format := format_of(path, start=start_of(upload.data))) in CATALOGUES:
        pending = PendingUnits(
            open_catalogue(path, format, Languages(options.source_lang, options.target_lang), upload.data), options
        )
        opened = OpenedUpload(pending.job.segments, lambda results: pending.job.fill(pending.marked(results)))
    elif format == "lines":
        text, layout = decode_text(upload.data, path)
        segments = [
            Segment({}, line, str(number), options)
            for number, line in enumerate(text.split("\n", MAX_FILE_SEGMENTS), 1)
        ]
        opened = OpenedUpload(
            segments, lambda results: layout.encode("\n".join(each.text.replace("\n", " ") for each in results))
        )
    else:
        raise SyscombError(f"{path}: is JSON Lines; send its records to /v1/combine")
    if len(opened.segments) > MAX_FILE_SEGMENTS or _characters(opened) > MAX_FILE_CHARACTERS:
        raise RefusalError(
            413, f"the file has over {MAX_FILE_SEGMENTS:,} texts or {MAX_FILE_CHARACTERS:,} characters; split it"
        )
    for segment in opened.segments:
        check_size(segment)
    return opened


def _characters(opened: OpenedUpload) -> int:
    return sum(len(segment.source or "") for segment in opened.segments)


class Uploads:
    """Use it on one event loop."""

    def __init__(self) -> None:
        self._held: dict[str, Translation] = {}

    @property
    def running(self) -> int:
        return sum(each.ended is None for each in self._held.values())

    def check_room(self) -> None:
        self._held = {
            key: each for key, each in self._held.items() if monotonic() - (each.ended or monotonic()) < _KEPT_SECONDS
        }
        is_full = len(self._held) >= _MAX_HELD or sum(each.size for each in self._held.values()) > _MAX_HELD_BYTES
        if is_full or self.running >= _MAX_RUNNING:
            raise RefusalError(503, "the server is busy with other files; try again shortly")

    def start(
        self, upload: Upload, opened: OpenedUpload, translate: Callable[[], Awaitable[Sequence[Result]]]
    ) -> Translation:
        self.check_room()
        held = Translation(upload.name, len(upload.data), _characters(opened))
        self._held[held.id], held.task = held, asyncio.create_task(_run(held, opened, translate))
        return held

    def find(self, translation_id: str) -> Translation:
        if not (held := self._held.get(translation_id)):
            raise RefusalError(404, "there is no such document here; it is kept for an hour, or until it is fetched")
        return held

    def forget(self, held: Translation) -> None:
        self._held.pop(held.id, None)
        if held.task:
            held.task.cancel()


async def _run(held: Translation, opened: OpenedUpload, translate: Callable[[], Awaitable[Sequence[Result]]]) -> None:
    try:
        results = await translate()
        held.marked = sum(bool(result.degraded) for result in results)
        held.data = await asyncio.to_thread(opened.write, results)
    except SyscombError as error:
        held.error = str(error)
    except Exception as error:  # its message stays out of the log, since it may quote the user's text
        _log.error("%s while translating a file", type(error).__name__)
        held.error = "the server has failed; its log says why"
    finally:
        held.ended = monotonic()
