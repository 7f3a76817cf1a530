"""A Python function from a list of texts to a list of translations, blocking or async."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import Field, JsonValue, PrivateAttr, create_model

from syscomb.connectors.local_files import fingerprints
from syscomb.core.errors import SyscombError
from syscomb.core.threads import in_thread
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.errors import EngineError, LockedOutError
from syscomb.remote.requests import RequestParams


class PythonFunction(Connector):
    """The function gets `source_lang`, `target_lang` and `glossary` if it has parameters of those names."""

    takes_terms = True

    function: str | Callable[..., Any]  # or MODULE:NAME
    parameters: dict[str, JsonValue] = Field({})
    batch_texts: int = Field(32, ge=1)

    _function: Callable[..., Any] = PrivateAttr()
    _takes: set[str] = PrivateAttr()
    _folder: Path = PrivateAttr()

    def open(self, folder: Path) -> None:
        self._folder = folder
        if isinstance(self.function, str):
            sys.path.append(str(folder))
            try:
                self._function = resolve_name(self.function)
            except (ImportError, AttributeError, ValueError) as error:
                raise SyscombError(f"{self.function} cannot be imported ({error}); write it as MODULE:NAME") from None
        else:
            self._function = self.function
            named = self.function if hasattr(self.function, "__qualname__") else type(self.function)
            self.function = f"{named.__module__}:{named.__qualname__}"  # for the cache
        try:
            self._takes = set(inspect.signature(self._function).parameters)
        except (TypeError, ValueError):
            raise SyscombError(f"{self.function} is no Python function; give one that takes a list of texts") from None

    def local_state(self) -> dict[str, str]:
        modules = sys.modules.get(str(self.function).partition(":")[0]), inspect.getmodule(self._function)
        files = [Path(file) for module in modules if (file := getattr(module, "__file__", None))]
        return {"folder": str(self._folder), **fingerprints(files)}

    async def translate(self, texts: Sequence[str], params: RequestParams) -> list[Answer]:
        source, target = (tag and self.code(tag) for tag in (params.source_lang, params.target_lang))
        offered = {"source_lang": source, "target_lang": target, "glossary": params.terms}
        taken = {name: value for name, value in offered.items() if name in self._takes}
        call = partial(self._function, list(texts), **self.parameters, **taken)
        answers = call() if inspect.iscoroutinefunction(self._function) else await in_thread(call)
        if inspect.isawaitable(answers):
            answers = await answers
        if not isinstance(answers, list | tuple):
            raise LockedOutError("its function must take a list of texts and return a list of translations")
        return [EngineError(repr(answer)) if isinstance(answer, Exception) else answer for answer in answers]


def kind_of(function: str) -> type[PythonFunction]:
    """The kind that an installed package's entry point makes."""
    return create_model("PythonFunction", __base__=PythonFunction, function=(str, function))
