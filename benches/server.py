"""A turnkeep process on loopback for the benchmarks to measure."""

import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from copy import copy
from pathlib import Path
from typing import Any

Json = Any
ADMIN = "the-admin-of-a-benchmark"


class Server:
    """Serves `database`, or else a temporary one, for the length of a `with` block."""

    def __init__(self, binary: str, database: str | None = None, rate_limit: int = 0, *flags: str) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.database = database or f"{self.folder.name}/bench.db"
        command = [binary, "serve", "--bind", "127.0.0.1:0", "--database", self.database]
        command += ["--rate-limit", str(rate_limit), "--log-level", "error", "--admin-token", ADMIN, *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self.process.stdout
        self.url = self.process.stdout.readline().decode().split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        self.link = http.client.HTTPConnection("127.0.0.1", self.port)
        self.last_used = time.monotonic()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()

    def with_own_connection(self) -> "Server":
        """The same server, for another thread."""
        client = copy(self)
        client.link = http.client.HTTPConnection("127.0.0.1", self.port)
        return client

    def fetch(self, path: str, body: Json = None, token: str | None = None, method: str | None = None) -> bytes:
        """POSTs `body`, or without one GETs, unless `method` says otherwise. It waits out a rate limit."""
        if time.monotonic() - self.last_used > 10:
            self.link.close()  # before the server does
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.link.request(method or ("GET" if body is None else "POST"), path, sent, headers)
        answer = self.link.getresponse()
        received = answer.read()
        self.last_used = time.monotonic()
        if answer.status == 429:
            time.sleep(int(answer.headers["Retry-After"]))
            return self.fetch(path, body, token, method)
        assert answer.status < 300, f"{path}: {answer.status} {received[:300]!r}"
        return received

    def call(self, path: str, body: Json = None, token: str | None = None) -> Json:
        return json.loads(self.fetch(path, body, token))

    def install(self, kind: str, rules: str) -> None:
        self.fetch(f"/v1/admin/kinds/{kind}", rules.encode(), ADMIN, "PUT")

    def megabytes(self, field: str = "VmRSS") -> float:
        """The memory of the server and of its script workers."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        processes = [str(self.process.pid), *(child for path in lists for child in path.read_text().split())]
        statuses = "".join(Path(f"/proc/{process}/status").read_text() for process in processes)
        return sum(map(int, re.findall(rf"{field}:\s+(\d+)", statuses))) * 1024 / 1e6

    def open_files(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))
