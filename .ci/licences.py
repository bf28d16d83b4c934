"""Prints the licence files of the crates that turnkeep depends on, from `cargo metadata` on standard input."""

import json
import sys
from collections import defaultdict
from pathlib import Path

crates_by_text: dict[str, list[str]] = defaultdict(list)
for crate in json.load(sys.stdin)["packages"]:
    if crate["source"] is None:
        continue
    # A crate that holds a C library has that library's licence in a folder.
    folder = Path(crate["manifest_path"]).parent
    files = [file for file in folder.rglob("*") if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
    texts = [file.read_text(errors="replace") for file in sorted(files) if file.is_file()]
    for text in texts or [f"Under {crate['license']}, by {', '.join(crate['authors']) or crate['repository']}"]:
        crates_by_text[text.strip()].append(f"{crate['name']} {crate['version']}")

for text, crates in crates_by_text.items():
    print(f"{'=' * 80}\n{', '.join(crates)}\n\n{text}\n")
