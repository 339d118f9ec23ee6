"""Python run in a real pseudo-terminal, with an emulator to read its screen."""

import os
import sys
import time
from pathlib import Path

import pytest

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


class Terminal:
    def __init__(self, *arguments, cwd=None, **variables):
        import pexpect
        import pyte

        root = str(Path(__file__).parents[2])
        settings = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "PYTHONPATH": root, "PYTHONUTF8": "1"}
        environment = {"PATH": os.environ["PATH"], **settings, **variables}
        self.child = pexpect.spawn(sys.executable, list(arguments), cwd=cwd, env=environment, dimensions=(24, 80))
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def until(self, condition):
        """Read on until the condition holds of the screen, or a string is on it."""
        import pexpect

        give_up = time.monotonic() + 60
        while not (condition() if callable(condition) else condition in self.text):
            assert time.monotonic() < give_up and not self.child.eof(), self.text
            try:
                chunk = self.child.read_nonblocking(65536, 0.1)
            except (pexpect.TIMEOUT, pexpect.EOF):
                continue
            self.output += chunk
            self.stream.feed(chunk)

    def press(self, keys, expected):
        self.child.send(keys)
        self.until(expected)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def finish(self):
        """Wait for the end, and return the exit status."""
        self.until(self.child.eof)
        return self.child.wait()
