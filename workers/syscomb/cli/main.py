"""The entry point: runs a command, and turns a user's fault into one line."""

import gc
import io
import pkgutil
import signal
import sys
from importlib import import_module

from syscomb.cli import commands
from syscomb.cli.app import app
from syscomb.core.display import printable
from syscomb.core.errors import SyscombError, missing_extra
from syscomb.core.signals import stop_signals, stop_with_parent

_EXTRAS = {"psutil": "lm", "sklearn": "lm"}  # by the module that training needs
_OBJECTS_PER_COLLECTION = 20_000  # batches hold many small objects and few cycles


def main() -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    # Unwind, as Ctrl-C does, so that drafts are removed. Servers install their own handlers.
    for number in set(stop_signals()) - {signal.SIGINT}:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    stop_with_parent()
    try:
        app(prog_name="syscomb")
    except (SyscombError, OSError) as error:
        sys.unraisablehook = lambda _: None  # libraries' half-written files fail again as they are closed
        sys.exit(f"syscomb: {printable(str(error))}")
    except ModuleNotFoundError as error:
        if (extra := _EXTRAS.get(str(error.name).partition(".")[0])) is None:
            raise
        sys.exit(f"syscomb: {missing_extra('this command', extra)}")
    except MemoryError:
        sys.exit("syscomb: out of memory; raise the limit on it, or lower --jobs")
