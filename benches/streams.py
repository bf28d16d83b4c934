#!/usr/bin/env python3
"""Opens many event streams on one game, and measures what they receive and what they cost.

Usage: benches/streams.py BINARY [STREAMS]     Linux only. Exits 1 if a stream misses a version.
"""

import asyncio
import re
import resource
import sys
import time

from server import Server

MOVES = 200


async def read_versions(reader: asyncio.StreamReader) -> list[int]:
    versions: list[int] = []
    while not versions or versions[-1] < MOVES:
        event = await reader.readuntil(b"\n\n")
        versions += map(int, re.findall(rb"^id: (\d+)$", event, re.MULTILINE))
    return versions


async def measure(server: Server, count: int) -> bool:
    game = server.call("/v1/games", {"kind": "2048", "options": {"width": 6, "height": 6}})
    path, token = f"/v1/games/{game['id']}", game["token"]
    print(f"before: {server.megabytes():.0f} MB, {server.open_files()} open files")
    readers, writers = [], []
    for _ in range(count):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(f"GET {path}/events?after=0 HTTP/1.1\r\nHost: bench\r\n\r\n".encode())
        await reader.readuntil(b"\r\n\r\n")
        readers.append(asyncio.create_task(read_versions(reader)))
        writers.append(writer)
    started = time.perf_counter()
    for _ in range(MOVES):
        game = await asyncio.to_thread(server.call, f"{path}/moves", {"move": game["legal_moves"][0]}, token)
    whole = sum(versions == list(range(1, MOVES + 1)) for versions in await asyncio.gather(*readers))
    print(f"{whole} of {count} streams got all {MOVES} versions in order, in {time.perf_counter() - started:.1f} s")
    print(f"peak: {server.megabytes('VmHWM'):.0f} MB, {server.open_files()} open files")
    for writer in writers:
        writer.close()
    for _ in range(10):  # The allocator gives memory back as it is used, not while it is idle.
        await asyncio.sleep(1)
        for _ in range(500):
            server.call(path)
    print(f"10 s and 5,000 requests after they close: {server.megabytes():.0f} MB, {server.open_files()} open files")
    return whole == count


if __name__ == "__main__":
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with Server(sys.argv[1]) as running:
        sys.exit(0 if asyncio.run(measure(running, int(sys.argv[2]) if sys.argv[2:] else 5000)) else 1)
