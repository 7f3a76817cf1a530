"""The errors that users see."""

import re


class SyscombError(Exception):
    """A fault that the user can mend. The message is one line that names the cause and the remedy."""


class LmUnavailableError(SyscombError):
    """No address of the LM pool answered in time, or a scorer did not. It may pass."""


class ScorerFailedError(SyscombError):
    """A scorer cannot rate these texts, and would fail again."""


def missing_extra(what: str, extra: str) -> SyscombError:
    """syscomb is on no package index, so the command names the extra's own packages."""
    from importlib.metadata import requires

    listed = (each.partition(";") for each in requires("syscomb") or ())
    packages = " ".join(f"'{name.strip()}'" for name, _, marker in listed if re.search(rf"extra == .{extra}.", marker))
    return SyscombError(f"{what} needs the extra {extra}; run pip install {packages}")
