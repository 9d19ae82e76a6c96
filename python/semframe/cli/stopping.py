"""Ending at once and quietly on Ctrl-C or `kill`, whatever the program is doing."""

import atexit
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

# How long the program has to unwind. Calls into LAPACK or scikit-learn cannot be interrupted.
_GRACE_SECONDS = 0.6
_SHOW_CURSOR = b"\r\x1b[2K\x1b[?25h"


@contextmanager
def on_signals() -> Iterator[None]:
    """Turns the signals into `KeyboardInterrupt`, and ends the process when that comes out."""
    wanted = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    # `nohup` and `&` ask that some be ignored.
    numbers = [own for own in wanted if own and signal.getsignal(own) != signal.SIG_IGN]
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        if not received:
            received.append(number)
            sys.unraisablehook = lambda _: None
            raise KeyboardInterrupt

    def watch() -> None:
        while (number := listener.recv(1)[0]) not in numbers:
            pass
        time.sleep(_GRACE_SECONDS)
        _end(number)

    def restore() -> None:
        signal.set_wakeup_fd(-1)
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach())
    threading.Thread(target=watch, daemon=True).start()
    # The last of the exit functions. What follows them is freeing memory, which can take seconds.
    atexit.register(lambda: received and _end(received[0]))
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=restore)
    try:
        for number in numbers:
            signal.signal(number, interrupt)
        yield
    finally:
        # Whatever came out: an interrupted import, for one, may turn into another error.
        if received:
            with suppress(OSError):
                sys.stdout.flush()
            sys.exit(128 + received[0])
        restore()


def _end(number: int) -> NoReturn:
    try:
        if files := sys.modules.get("semframe.files"):
            files.discard_partials()
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)
    finally:
        os._exit(128 + number)
