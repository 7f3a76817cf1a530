"""An engine that `syscomb engine train` has made."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, PrivateAttr

from syscomb.connectors.local_files import fingerprints
from syscomb.core.threads import in_thread
from syscomb.remote.contract import Connector
from syscomb.remote.requests import RequestParams


class Trained(Connector):
    path: Path  # DIR/RECIPE
    batch_texts: int = Field(4, ge=1)

    _translator: Any = PrivateAttr()
    _lock: Any = PrivateAttr(default_factory=threading.Lock)  # a call may outlive its timeout
    _digest: str = PrivateAttr("")
    _folder: Path = PrivateAttr()

    def open(self, folder: Path) -> None:
        from syscomb.smt.translator import ENGINE_FILE, load_translator

        self._folder = folder
        self._translator = load_translator(folder / self.path)
        self._digest = hashlib.sha256((folder / self.path / ENGINE_FILE).read_bytes()).hexdigest()

    def identity(self) -> dict[str, Any]:
        """Training or tuning it again changes its weights, and so what the cache may answer."""
        return super().identity() | {"digest": self._digest}

    def local_state(self) -> dict[str, str]:
        return fingerprints([self._folder / self.path])

    async def translate(self, texts: Sequence[str], params: RequestParams) -> list[str]:
        def run() -> list[str]:
            with self._lock:
                return [found[0].text for found in self._translator.translate(texts)]

        return await in_thread(run)
