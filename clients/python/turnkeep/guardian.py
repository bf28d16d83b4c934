"""A program that runs a server until its own input ends, and then deletes the server's folder.

The system ends that input however the process at the other end dies. Usage: guardian.py FOLDER COMMAND...
"""

import os
import shutil
import signal
import subprocess
import sys


def guard(folder: str, *command: str) -> int:
    """Runs the server until this program's input ends, and gives the server's exit status."""
    try:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        # Ending every Python process of a job must not leave the server behind.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        # The reader then sees the output end if the server fails to start.
        os.close(sys.stdout.fileno())
        sys.stdin.read()
        server.kill()
        return server.wait()
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    sys.exit(guard(*sys.argv[1:]))
