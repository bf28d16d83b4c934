"""A quick client for a server of one's own."""

import json
import socket
import time
from contextlib import suppress
from typing import Any

import httpx
import orjson

from turnkeep.client import Client
from turnkeep.connection import parse, without_none
from turnkeep.error import no_answer_error, response_error
from turnkeep.shapes import Json

# The seconds after which an idle connection is dropped, well before the server would close it.
IDLE_SECONDS = 1


class LoopbackClient(Client):
    """A client that posts JSON straight to a socket, since httpx takes far longer than a local server does.

    It relies on what turnkeep itself sends, with no proxy in between: plain HTTP/1.1, and a length for each answer.
    """

    def __init__(self, url: str) -> None:
        super().__init__(url, http=httpx.Client(trust_env=False))
        self._address = self.url.removeprefix("http://")
        self._idle: list[tuple[socket.socket, float]] = []

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[0].close()
        super().close()

    def attempt(
        self, method: str, path: str, body: Json | bytes | None, query: Json | None, timeout: float, text: bool
    ) -> Any:
        token = (self.token or "").strip()
        # Whatever needs escaping, or may be a stream, is left to httpx.
        is_plain = all(part.isascii() and part.isprintable() and " " not in part for part in (path, token))
        if method != "POST" or not isinstance(body, dict) or query or text or not is_plain:
            return super().attempt(method, path, body, query, timeout, text)
        content = json.dumps(without_none(body))
        authorization = f"Authorization: Bearer {token}\r\n" if token else ""
        head = f"POST {path} HTTP/1.1\r\nHost: {self._address}\r\n{authorization}Content-Length: {len(content)}\r\n\r\n"
        status, headers, answer = self._exchange(f"{head}{content}".encode(), timeout)
        if status in (200, 201):
            # orjson takes half the time, but refuses a lone surrogate, which a script's state may hold.
            with suppress(ValueError):
                return orjson.loads(answer)
        fields = [line.split(": ", 1) for line in headers.decode().split("\r\n")[1:]]
        request = httpx.Request(method, self.url + path)
        response = httpx.Response(status, headers=dict(fields), content=answer, request=request)
        if not response.is_success:
            raise response_error(response)
        return parse(response)

    def _exchange(self, request: bytes, timeout: float) -> tuple[int, bytes, bytes]:
        """Sends a request, and gives its answer's status, head and body."""
        link = self._connection(timeout)
        try:
            link.sendall(request)
            received = read_more(link)
            while b"\r\n\r\n" not in received:
                received += read_more(link)
            head, _, body = received.partition(b"\r\n\r\n")
            length = int(head.partition(b"content-length:")[2].partition(b"\r")[0] or 0)
            while len(body) < length:
                body += read_more(link)
        except BaseException as error:
            # After Ctrl-C too, or the next request would be given this one's answer.
            link.close()
            if isinstance(error, OSError):
                raise no_answer_error(self.url, error) from error
            raise
        if b"connection: close" in head:
            link.close()
        else:
            self._idle.append((link, time.monotonic()))
        return int(head[9:12]), head, body

    def _connection(self, timeout: float) -> socket.socket:
        """Takes a connection that no other thread is using."""
        try:
            link, since = self._idle.pop()
            if time.monotonic() - since < IDLE_SECONDS and link.gettimeout() == timeout:
                return link
            link.close()
        except IndexError:
            pass
        url = httpx.URL(self.url)
        try:
            link = socket.create_connection((url.host, url.port), timeout)
        except OSError as error:
            raise no_answer_error(self.url, httpx.ConnectError(str(error))) from error
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return link


def read_more(link: socket.socket) -> bytes:
    if received := link.recv(1 << 16):
        return received
    raise ConnectionResetError("the server closed the connection")
