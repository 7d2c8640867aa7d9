"""The entry point: runs a command, and turns whatever stops it into a message and an exit status."""

import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from senttool.errors import SenttoolError

FAILED = 2
_SIGNALLED = 128
"""Shells report death by a signal as this plus the signal's number."""
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run(arguments: Sequence[str]) -> int:
    """Run a command line in this process, and return its exit status."""
    try:
        import typer  # here, so that Ctrl-C is quiet from the start

        from senttool.cli.app import app

        typer.main.get_command(app).main(list(arguments), prog_name="senttool")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else FAILED
    except KeyboardInterrupt:
        return _SIGNALLED + signal.SIGINT
    except Exception as error:
        if os.environ.get("SENTTOOL_DEBUG") and not isinstance(error, SenttoolError):
            raise
        from senttool.cli.messages import note

        note(f"senttool: {_describe(error)}")
    return FAILED


def main() -> None:
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # under nohup, a hang-up stays ignored
            signal.signal(number, lambda received, _frame: sys.exit(_SIGNALLED + received))
    status = run(sys.argv[1:])
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(OSError, AttributeError):
        sys.stdout.flush()
    if status - _SIGNALLED in (signal.SIGINT, *_STOP_SIGNALS):
        # Everything is cleaned up. Die of the signal, because only then does a shell loop stop too.
        signal.signal(status - _SIGNALLED, signal.SIG_DFL)
        signal.raise_signal(status - _SIGNALLED)
    if status and any(thread.name.startswith("senttool") for thread in threading.enumerate()):
        os._exit(status)  # a thread that still waits on stdin would abort the interpreter's shutdown
    sys.exit(status)


def _describe(error: Exception) -> str:
    if isinstance(error, SenttoolError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory. Free some, or use fewer --jobs."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"internal error ({type(error).__name__}: {error}). Set SENTTOOL_DEBUG=1 to see where."
