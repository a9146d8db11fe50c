"""A child process that answers each request with one line of JSON, and may crash or hang instead."""

from __future__ import annotations

import json
import os
import queue
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from ..codec import read
from .lifetime import supervised
from .result import Activity, Trial

_LAST_WORDS = 2000
_SECONDS_BETWEEN_LOOKS = 0.1
# The child prints this before each step, since what the last one printed may be read after its answer.
_SEPARATOR = "\x1e"


class Child:
    def __init__(self, command: Sequence[str], variables: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        self._lifetime = ExitStack()
        self._process = self._lifetime.enter_context(
            supervised(command, variables, stdin=pipe, stdout=pipe, stderr=pipe)
        )
        # Threads, since Windows cannot wait for a pipe with a time limit.
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._printed: deque[int] = deque(maxlen=_LAST_WORDS)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        threading.Thread(target=self._read_answers, daemon=True).start()

    def _read_answers(self) -> None:
        for line in self._process.stdout or ():
            if line.startswith(b'{"outcome"'):  # A sitecustomize module may have printed something.
                self._lines.put(line)

    def _listen(self) -> None:
        assert self._process.stderr
        while chunk := os.read(self._process.stderr.fileno(), 65536):
            self._printed.extend(chunk[-_LAST_WORDS:])

    def ask(
        self, seconds: float, *request: object, goes_on: Callable[[], bool] = lambda: True
    ) -> dict[str, Any]:
        """The answer has an `outcome`, a `summary` and perhaps more. A crash or a hang stops the child."""
        assert self._process.stdin
        with suppress(OSError):  # It has died, which is seen below.
            self._process.stdin.write(json.dumps([seconds, _SEPARATOR, *request]).encode() + b"\n")
            self._process.stdin.flush()
        if line := self._wait_for_answer(seconds, goes_on):
            answer: dict[str, Any] = json.loads(line)
            return answer
        status = self._process.poll()
        self.stop()
        log = bytes(self._printed).decode(errors="backslashreplace").rpartition(_SEPARATOR)[2]
        if status is None:
            return {"outcome": "hung", "summary": f"no answer in {seconds:g} s", "log": log}
        return {"outcome": "crashed", "summary": ending(status), "log": log}

    def _wait_for_answer(self, seconds: float, goes_on: Callable[[], bool]) -> bytes | None:
        """The pipe's end does not tell of a crash, since a process that the child forked keeps it open."""
        deadline = time.monotonic() + seconds
        while True:
            is_over = self._process.poll() is not None or time.monotonic() > deadline or not goes_on()
            with suppress(queue.Empty):
                return self._lines.get(timeout=_SECONDS_BETWEEN_LOOKS)
            if is_over:
                return None

    def stop(self) -> None:
        assert self._process.stdin
        if self._process.stdin.closed:
            return
        self._lifetime.close()
        with suppress(OSError):
            self._process.stdin.close()
        self._listener.join(1)


def trial_of(action: Activity, name: str, answer: dict[str, Any]) -> Trial:
    return read(Trial, {**answer, "action": action, "component": name})


def ending(status: int) -> str:
    if status < 0:
        return signal.strsignal(-status) or f"signal {-status}"
    return f"exception 0x{status:08X}" if status > 0xFFFF else f"exit status {status}"
