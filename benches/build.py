#!/usr/bin/env python3
"""The time of a cold release build, against that of an earlier commit.

Usage: benches/build.py [COMMIT]     Exits 1 if it takes over 0.8 as long by the clock as COMMIT (f2443ee).
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def cold_build(source: Path) -> tuple[float, float]:
    """Minutes of processor time, and by the clock."""
    subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=source, check=True)
    with tempfile.TemporaryDirectory() as target:
        command, before = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", target], os.times()
        subprocess.run(command, cwd=source, check=True)
        user, system, elapsed = (late - early for early, late in zip(before[2:], os.times()[2:], strict=True))
    return (user + system) / 60, elapsed / 60


if __name__ == "__main__":
    commit = sys.argv[1] if len(sys.argv) > 1 else "f2443ee"
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        earlier, present = cold_build(Path(folder)), cold_build(ROOT)
    for name, (processor, clock) in ((commit, earlier), ("this code", present)):
        print(f"{name}: {processor:.1f} minutes of processor time, {clock:.1f} by the clock")
    print(f"This code takes {present[1] / earlier[1]:.2f} as long by the clock")
    sys.exit(present[1] > 0.8 * earlier[1])
