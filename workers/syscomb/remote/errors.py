"""How a call can fail. The class decides whether it is retried, halved or given up."""

from syscomb.core.errors import SyscombError


class EngineError(SyscombError):
    """These texts have no translation, and asking again would not help."""

    is_outage = False  # whether it counts toward the engine's rest


class BatchError(EngineError):
    """One of the texts may be at fault, so each half is tried alone."""


class CrashError(BatchError):
    """A program failed, because of one of the texts or because it is broken."""

    is_outage = True


class TransientError(EngineError):
    """Worth another try, after `retry_after` seconds if the service names a time."""

    is_outage = True

    def __init__(self, cause: str, *, is_overload: bool = False, retry_after: float = 0.0) -> None:
        super().__init__(cause)
        self.is_overload = is_overload
        self.retry_after = retry_after


class LockedOutError(EngineError):
    """A wrong key, a spent quota or a wrong address: no call will work until someone acts."""


class UnavailableError(EngineError):
    """The call was not made, since the service is down or locked out. It will be tried again later."""


class OverBudgetError(BatchError):
    """The call was not made, since it could cost more than is left."""


class MissingKeyError(SyscombError):
    """The variable that should hold a key is not set."""
