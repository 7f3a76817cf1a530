"""The entry point: runs a command, and turns a user's fault into one line."""

import io
import pkgutil
import signal
import sys
from importlib import import_module

from syscomb.cli import commands
from syscomb.cli.app import app
from syscomb.errors import SyscombError
from syscomb.text.display import printable


def main() -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    # Unwind on SIGTERM, so that drafts are removed. Servers install their own handler.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="syscomb")
    except (SyscombError, OSError) as error:
        sys.exit(f"syscomb: {printable(str(error))}")
