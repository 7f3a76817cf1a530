"""The errors that users see."""


class SyscombError(Exception):
    """A fault that the user can mend. The message is one line that names the cause and the remedy."""


class LmUnavailableError(SyscombError):
    """No address of the LM pool answered in time, or a scorer did not. It may pass."""


class ScorerFailedError(SyscombError):
    """A scorer cannot rate these texts, and would fail again."""
