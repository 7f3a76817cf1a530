"""Combine the outputs of several machine-translation engines into a better translation.

The names in `__all__` are the public API. Every submodule is private and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.core.records import Fault, Hypothesis, Result, Segment, Word
from syscomb.core.verdicts import MarkedError

if TYPE_CHECKING:
    from syscomb.kafka.client.live import Client
    from syscomb.pipeline.combiner import Combiner, combine
    from syscomb.pipeline.translator import Translator
    from syscomb.project.api import Project, check_files, translate_file

__version__ = "0.2.0"

__all__ = [
    "Client",
    "Combiner",
    "Fault",
    "Hypothesis",
    "MarkedError",
    "Options",
    "Project",
    "Result",
    "Segment",
    "SyscombError",
    "Translator",
    "Word",
    "check_files",
    "combine",
    "translate_file",
]

# Loaded on first use, so that `syscomb --help` imports neither numba nor Kafka.
_LAZY = {
    "Client": "syscomb.kafka.client.live",
    "Combiner": "syscomb.pipeline.combiner",
    "Translator": "syscomb.pipeline.translator",
    "combine": "syscomb.pipeline.combiner",
    **dict.fromkeys(("Project", "check_files", "translate_file"), "syscomb.project.api"),
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'syscomb' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
