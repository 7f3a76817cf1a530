"""A command's switches, such as --dry-run, come through unchanged."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array

_SWITCH = re.compile(r"(?<![A-Za-z\d,.-])--[a-z][a-z\d]++(?:-[a-z\d]++)*+")


class Switches(Check):
    name = "identifier"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["has_switch"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted, written = set(_SWITCH.findall(source.prose)), list(_SWITCH.finditer(text.prose))
        added = [match for match in written if match[0] not in wanted]
        for switch in sorted(wanted - {match[0] for match in written}):
            if added:
                new = added.pop(0)
                yield self.found(CERTAIN, new.span(), f"{quoted(switch)} became {quoted(new[0])}")
            elif "-" in switch[2:] and switch not in text.string:  # one word may only follow a typed dash
                yield self.found(LIKELY, None, f"{quoted(switch)} is lost")
