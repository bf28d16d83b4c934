"""A server of one's own, for training and tests."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import weakref
from typing import Self

from turnkeep.client import Client
from turnkeep.loopback import LoopbackClient

GUARDIAN = os.path.join(os.path.dirname(__file__), "guardian.py")


class LocalServer:
    """Runs `turnkeep` on a free port, with a temporary database and no rate limit.

    It lasts until it is closed, or until this process ends in any way. Ctrl-C does not reach it.

    Args:
        flags: More flags for `turnkeep serve`, such as `"--games", "examples"`.
        binary: The program's path, or its name on the `PATH`.
    """

    def __init__(self, *flags: str, binary: str = "turnkeep") -> None:
        # A wheel installs the program among the scripts of its environment, which need not be on the PATH.
        program = shutil.which(binary, path=os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")]))
        if program is None:
            raise FileNotFoundError(f"cannot find the program {binary!r}; put it on the PATH, or use a server's URL")
        folder = tempfile.mkdtemp(prefix="turnkeep-")
        # The settings of a real server must not reach this one. As variables, these yield to `flags`.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TURNKEEP_")} | {
            "TURNKEEP_BIND": "127.0.0.1:0",
            "TURNKEEP_DATABASE": os.path.join(folder, "games.unsynced"),
            "TURNKEEP_RATE_LIMIT": "0",
            "TURNKEEP_SIGNUP_LIMIT": "0",
            "TURNKEEP_LOG_LEVEL": "error",
        }
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", GUARDIAN, folder, program, "serve", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
            # Out of reach of the signals that a terminal sends to all of a job.
            start_new_session=True,
        )
        # This closes the pipes, and waits until the guardian has cleaned up.
        self._stop = weakref.finalize(self, process.__exit__, None, None, None)
        if process.stdin and hasattr(os, "register_at_fork"):
            # A forked worker's copy of the pipe would keep the server alive.
            os.register_at_fork(after_in_child=process.stdin.close)
        greeting = process.stdout.readline().split() if process.stdout else []
        if not greeting:
            self.close()
            raise RuntimeError(f"{program} did not start, and ended with status {process.returncode}")
        self.url: str = greeting[-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def client(self) -> Client:
        """Makes a client for this server, which is several times quicker than one for any server, and uses no proxy."""
        return LoopbackClient(self.url)

    def close(self) -> None:
        """Stops the server, and deletes its database."""
        self._stop()
