"""How a command is told to stop."""

import os
import signal
import threading

LIFELINE = "SYSCOMB_LIFELINE"  # set by a parent that holds this process's standard input open, and writes nothing


def stop_signals() -> list[signal.Signals]:
    """SIGHUP is left alone under nohup, which has it ignored."""
    hears_hangups = hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN
    return [signal.SIGTERM, signal.SIGINT, *([signal.SIGHUP] if hears_hangups else [])]


def stop_with_parent() -> None:
    """However the parent ends, the system closes its end of the pipe."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.environ.pop(LIFELINE, None):
        threading.Thread(target=watch, name="lifeline", daemon=True).start()
