"""Parameters that look like prose keep their names: Laravel's :name, and the @:key of Vue's linked messages."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array

# With a second colon it is an emoji's code or a role.
_PARAMETER = re.compile(r"""(?<![^\s("'“„«>/])(?::[A-Za-z]\w++(?!:)|@:[A-Za-z]\w*+(?:\.\w++)*+)""", re.ASCII)
_MOST = 20


class Parameters(Check):
    name = "markup"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["has_parameter"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        for parameter in source.worked_out(_parameters):
            # Laravel fills in :Name and :NAME too, and lets an ending follow.
            if parameter.lower() not in text.lower:
                yield self.found(CERTAIN, None, f"{quoted(parameter)} is lost")


def _parameters(passage: Passage) -> list[str]:
    if not passage.stats["has_parameter"]:
        return []
    return list(dict.fromkeys(_PARAMETER.findall(passage.prose)))[:_MOST]
