"""A program that writes one line for each that it reads."""

import asyncio
import logging
import os
import re
import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from pydantic import Field, PrivateAttr

from syscomb.connectors.line_command import LineCommand, MarkerError
from syscomb.connectors.local_files import fingerprints, named_by
from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.core.threads import in_thread
from syscomb.remote.contract import Connector
from syscomb.remote.errors import CrashError, LockedOutError
from syscomb.remote.requests import RequestParams

_log = logging.getLogger(__name__)

_SHELL_COULD_NOT_RUN = 126, 127  # not executable, not found


class Command(Connector):
    """By default it is started for each batch, since many programs answer only once their input ends."""

    command: str = Field(min_length=1)
    keep_running: bool = False
    blank_lines: bool | None = None  # between lines; by default for Apertium, which moves words across line feeds
    concurrency: int = Field(2, ge=1, le=256)
    batch_texts: int = Field(200, ge=1)

    _folder: Path = PrivateAttr()
    _stays_up: bool = PrivateAttr(False)
    _batch_texts: int = PrivateAttr()  # as set, for when it cannot be kept running
    _running: list[LineCommand] = PrivateAttr([])
    _idle: SimpleQueue[LineCommand] = PrivateAttr(default_factory=SimpleQueue)

    def open(self, folder: Path) -> None:
        self._folder = folder
        if self.keep_running:
            self._stays_up, self._batch_texts, self.batch_texts = True, self.batch_texts, 1
            self.concurrency = self.concurrency if "concurrency" in self.model_fields_set else 1
            self._running = [LineCommand(self.command, self.timeout, folder) for _ in range(self.concurrency)]
            for process in self._running:
                self._idle.put(process)

    def local_state(self) -> dict[str, str]:
        files = fingerprints(named_by(self.command, self._folder))
        return {"folder": str(self._folder), "command": os.path.expandvars(self.command), **files}

    def call_seconds(self) -> float | None:
        return None if self._stays_up else self.timeout  # a running program has that long for each line

    async def translate(self, texts: Sequence[str], params: RequestParams) -> list[str]:
        paragraphs = [text.replace("\r", " ").split("\n") for text in texts]  # many readers end a line at \r too
        ask = self._ask_running if self._stays_up else self._run
        lines = iter(await ask([line for lines in paragraphs for line in lines if line.strip()], params))
        return ["\n".join(next(lines) if line.strip() else line for line in own) for own in paragraphs]

    async def close(self) -> None:
        for process in self._running:
            process.close()

    async def _ask_running(self, lines: list[str], params: RequestParams) -> list[str]:
        def ask() -> list[str]:
            process = self._idle.get()
            try:
                return process.translate(lines)
            finally:
                self._idle.put(process)

        try:
            return await in_thread(ask)
        except MarkerError as error:
            # Once a program has ended, the count of its lines shows that none is stray.
            async with asyncio.timeout(self.timeout):
                answers = await self._run(lines, params)
            if self._stays_up:
                _log.warning("a command is started for each batch, since it fails on a line with a number: %s", error)
            self._stays_up, self.batch_texts = False, self._batch_texts
            return answers
        except SyscombError as error:
            raise CrashError(str(error)) from None

    async def _run(self, lines: list[str], params: RequestParams) -> list[str]:
        is_apertium = bool(re.search(r"\bapertium\s", self.command))
        step = 2 if self.blank_lines or (self.blank_lines is None and is_apertium) else 1
        tags = {"SYSCOMB_SOURCE_LANG": params.source_lang, "SYSCOMB_TARGET_LANG": params.target_lang}
        environment = os.environ | {name: self.code(tag) if tag else "" for name, tag in tags.items()}
        written = await self._exchange((("\n" * step).join(lines) + "\n").encode(), environment)
        try:
            answers = written.decode().removesuffix("\n").split("\n")
        except UnicodeDecodeError:
            raise CrashError("the command must write UTF-8") from None
        if len(answers) != step * (len(lines) - 1) + 1:
            raise CrashError("the command must write exactly one line for each that it reads")
        answers = [answer.removesuffix("\r") for answer in answers[::step]]
        if is_apertium:  # where it drops a pronoun, the space stays
            return [new if old[0] == " " else new.lstrip(" ") for old, new in zip(lines, answers, strict=True)]
        return answers

    async def _exchange(self, given: bytes, environment: dict[str, str]) -> bytes:
        pipe = asyncio.subprocess.PIPE
        child = await asyncio.create_subprocess_shell(
            self.command, stdin=pipe, stdout=pipe, cwd=self._folder, env=environment, start_new_session=True
        )
        assert child.stdin and child.stdout
        try:
            child.stdin.write(given)
            child.stdin.close()
            written = bytearray()
            while piece := await child.stdout.read(65536):
                written += piece
                if len(written) > 10 * len(given) + MAX_SEGMENT_BYTES:
                    raise CrashError("the command writes far more than it reads")
            status = await child.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)  # the shell and all that it started
            await child.stdout.read()  # or its pipe would stay open
            await child.wait()
        if status in _SHELL_COULD_NOT_RUN:
            raise LockedOutError(f"the command could not be run (status {status}); check it")
        if status:
            raise CrashError(f"the command ended with status {status}")
        return bytes(written)
