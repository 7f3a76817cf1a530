"""What a check gets and what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import IntEnum
from typing import ClassVar, NamedTuple

from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats.record import TextStats
from syscomb.core.records import Fault
from syscomb.jit import Array
from syscomb.jit.tables import Table

_LONGEST_QUOTE = 40

StatsColumns = Table[TextStats]


class Strength(IntEnum):
    COSMETIC = 1  # sound engines are preferred, and nothing is marked
    LIKELY = 2  # a guess: it sets a minority aside, and otherwise marks the result
    CERTAIN = 3  # exact, or a guess on strong evidence: one sound engine beats any number that have it


COSMETIC, LIKELY, CERTAIN = Strength.COSMETIC, Strength.LIKELY, Strength.CERTAIN


class Finding(NamedTuple):
    fault: Fault
    strength: Strength


class Check(ABC):
    """Compares a text with its source. It keeps no state, and takes time linear in their length."""

    name: ClassVar[str]  # of its faults, and of the mark on a result that has one
    needs_source: ClassVar[bool] = True  # if not, a missing source is passed as an empty one

    @abstractmethod
    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        """For a whole batch, nonzero where a text is worth reading. It must not miss one that has a fault."""

    @abstractmethod
    def find(self, source: Passage, text: Passage) -> Iterator[Finding]: ...

    def found(self, strength: Strength, span: tuple[int, int] | None, detail: str) -> Finding:
        """With no span, something is lacking."""
        return Finding(Fault(self.name, span or (0, 0), detail), strength)


def quoted(text: str) -> str:
    """A piece of a user's text, short and on one line, for a fault's detail."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
