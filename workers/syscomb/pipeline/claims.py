"""Whose request an id stands for, since two callers may pick the same one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

REUSED_ID = "another request has this id, or had it just now; send this one again with an id of its own"


@dataclass(slots=True)
class Claim:
    """What is known of the first caller to use an id. `fields` are those of a request, or an output's echo of them."""

    token: str | None = None
    source_hash: int | None = None
    created: int | None = None
    has_request: bool = False  # so far, perhaps only its outputs have come
    # The creation times of later requests with the id and perhaps another source, if there have been any.
    rivals: frozenset[int | None] = frozenset()

    def admits_request(self, fields: Mapping[str, Any], is_open: bool) -> bool:
        token = fields.get("token") or None
        is_ours = self._tell(fields) is not False
        if self.has_request and not (token and token == self.token):
            # Without tokens, the same source again is a retry, which can share a result that is still to come.
            is_ours &= token == self.token and (is_open or fields.get("created") == self.created)
        if is_ours:
            self.created = self.created if self.has_request else fields.get("created")
            self.has_request = True
            self._learn(fields)
        elif len(self.rivals) < 16 and hash(fields.get("source")) != self.source_hash:
            self.rivals |= {fields.get("created")}
        return is_ours

    def admits_output(self, fields: Mapping[str, Any]) -> bool:
        if (is_ours := self._tell(fields)) is None and self.rivals:
            created = fields.get("created")
            is_ours = created is not None and created == self.created and created not in self.rivals
        if is_ours is not False:
            self._learn(fields)
        return is_ours is not False

    def _tell(self, fields: Mapping[str, Any]) -> bool | None:
        """None if neither a token nor a source says whose they are."""
        source = fields.get("source")
        same_source = None if source is None or self.source_hash is None else hash(source) == self.source_hash
        if self.token and (token := fields.get("token")):
            return token == self.token and same_source is not False
        return same_source

    def _learn(self, fields: Mapping[str, Any]) -> None:
        self.token = self.token or fields.get("token") or None
        if self.source_hash is None and fields.get("source") is not None:
            self.source_hash = hash(fields["source"])
