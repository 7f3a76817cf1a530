"""`--keep-outputs`: a file for each engine, for `tune` and `audit`. A failure never costs what an earlier run kept."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes
from syscomb.core.records import Result, Segment, first_text
from syscomb.formats.contract import CatalogueFile
from syscomb.project.backups import Draft, is_among, replace_output
from syscomb.project.file_job import FileJob

_log = logging.getLogger(__name__)


class KeptOutputs:
    def __init__(self, folder: Path, suffix: str, engines: Sequence[str], others: Sequence[Path | None]) -> None:
        """`others` are the run's inputs and outputs."""
        self._paths = {name: folder / f"{name}{suffix}" for name in engines}
        for name, path in self._paths.items():
            if is_among(path, others) or path.resolve() in [each.resolve() for each in others if each]:
                raise SyscombError(
                    f"{path}: is a file of this run, and would be replaced by the outputs of {name}; "
                    "give --keep-outputs another folder"
                )
        folder.mkdir(parents=True, exist_ok=True)

    def keep_lines(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        """Pass the segments on, and write a line for each."""
        texts: Counter[str] = Counter()
        wanted = 0
        with ExitStack() as files:
            drafts = {name: files.enter_context(replace_output(path)) for name, path in self._paths.items()}
            for segment in segments:
                wanted += bool((segment.source or "").strip())
                for name, draft in drafts.items():
                    text = first_text(segment.outputs.get(name, "")).replace("\n", " ")
                    draft.stream.write(text.encode() + b"\n")
                    texts[name] += bool(text.strip())
                yield segment
            for name, draft in drafts.items():
                path = self._paths[name]
                had = sum(bool(line.strip()) for line in path.read_bytes().split(b"\n")) if path.is_file() else 0
                _spare_earlier(path, draft, texts[name], wanted, had > texts[name])

    def keep_catalogues(self, asked: Sequence[Segment], open_source: Callable[[], FileJob]) -> None:
        """The catalogue as each engine translated it. Units that were not asked for keep their earlier texts."""
        outputs = {segment.id: segment.outputs for segment in asked}
        for name, path in self._paths.items():
            job = open_source()
            catalogue = job.catalogue
            catalogue.verbatim = True
            earlier = _earlier_texts(path, catalogue)
            own = {key: first_text(each.get(name, "")) for key, each in outputs.items()}
            tasks = [task._replace(fallback="") for task in job.tasks]
            job._replace(tasks=tasks).fill(Result(text=own.get(each.id, "")) for each in job.segments)
            loses = False
            for task, segments in job.by_task(job.segments):
                if (text := earlier.get(task.unit.id)) and segments[0].id not in own:
                    catalogue.put(task.unit.id, text)
                elif text and not own[segments[0].id].strip():
                    loses = True
            with replace_output(path) as draft:
                draft.stream.write(catalogue.dump())
                _spare_earlier(path, draft, sum(bool(text.strip()) for text in own.values()), len(own), loses)


def _earlier_texts(path: Path, like: CatalogueFile[Any]) -> dict[str, str]:
    try:
        if not path.is_file():
            return {}
        earlier = type(like)(read_bytes(path), path, like.wanted)
        earlier.align(like)
        return earlier.texts()
    except SyscombError:  # it is no file of ours, and will be kept as a backup
        return {}


def _spare_earlier(path: Path, draft: Draft, texts: int, wanted: int, loses_text: bool) -> None:
    if loses_text and 2 * texts <= wanted:
        draft.is_discarded = True
        _log.warning("%s is still an earlier run's, since its engine gave few texts or none", path)
    elif loses_text and texts < wanted:
        draft.backup_reason = "had text where there are now blanks"
