"""Requests to one server: its address, the token, time limits, retries and paging."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Self

import httpx

from turnkeep.error import TurnkeepError, gateway_error, no_answer_error, response_error
from turnkeep.retry import Backoff
from turnkeep.shapes import Json


def without_none(fields: Json | None) -> Json:
    return {name: value for name, value in (fields or {}).items() if value is not None}


class Connection:
    """Requests to one server. Threads may share it.

    Args:
        url: The server's address, with its path if it has one.
        token: A player's token. It may be changed later.
        timeout: The seconds to wait for an answer. Searches and files get more.
        silence: The seconds after which a silent stream counts as broken. The server's heartbeat comes every 15.
        retries: How often a temporary failure is tried again.
        first_delay: The most seconds before the first retry. It doubles with each, up to 4.
        http: An httpx client of your own, for proxies or certificates. `close` closes it.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        timeout: float = 15,
        silence: float = 35,
        retries: int = 5,
        first_delay: float = 0.25,
        http: httpx.Client | None = None,
    ) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError(f"the server's URL must start with http:// or https://, unlike {url!r}")
        self.url = url.rstrip("/")
        self.token = token
        self.timeout = timeout
        self.silence = silence
        self.retries = retries
        self.first_delay = first_delay
        self.http = http or httpx.Client()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.http.close()

    def backoff(self) -> Backoff:
        return Backoff(self.retries, self.first_delay)

    @contextmanager
    def open(
        self, method: str, path: str, body: Json | bytes | None, query: Json | None, timeout: float
    ) -> Iterator[httpx.Response]:
        """Makes one attempt at a request, and gives a 2xx answer whose body is yet to be read."""
        url = httpx.URL(self.url + path)
        if query := without_none(query):
            times = {
                name: value.astimezone().isoformat() for name, value in query.items() if isinstance(value, datetime)
            }
            url = url.copy_merge_params(query | times)
        headers = {"Authorization": f"Bearer {self.token.strip()}"} if self.token else {}
        content, json = (body, None) if isinstance(body, bytes | None) else (None, without_none(body))
        try:
            with self.http.stream(
                method, url, content=content, json=json, headers=headers, timeout=timeout
            ) as response:
                if not response.is_success:
                    response.read()
                    raise response_error(response)
                yield response
        except httpx.RequestError as error:
            raise no_answer_error(url, error) from error

    def attempt(
        self, method: str, path: str, body: Json | bytes | None, query: Json | None, timeout: float, text: bool
    ) -> Any:
        """Makes one attempt at a request, and gives its answer as text or as parsed JSON."""
        with self.open(method, path, body, query, timeout) as response:
            response.read()
        return response.text if text else parse(response)

    def request(
        self,
        method: str,
        path: str,
        body: Json | bytes | None = None,
        *,
        query: Json | None = None,
        text: bool = False,
        repeatable: bool | None = None,
        timeout: float = 0,
        on_retry: Callable[[TurnkeepError], None] | None = None,
    ) -> Any:
        """Calls any route. A temporary failure is retried, unless that could apply the request twice.

        Args:
            path: Such as `/v1/kinds`.
            body: Bytes are sent as they are, and a dictionary as JSON. Here and in `query`, None is left out.
            text: Gives the answer as text, not as parsed JSON.
            repeatable: Whether it does no harm if it is applied twice. By default, all but a POST without `version`.
            timeout: The least seconds to wait for an answer.
            on_retry: Called before each retry.
        """
        if repeatable is None:
            repeatable = method.upper() != "POST" or (isinstance(body, dict) and body.get("version") is not None)
        # The time for which the server is asked to wait does not count against its answer.
        timeout = max(timeout, self.timeout) + max(float((query or {}).get("wait") or 0), 0)
        backoff, may_have_applied = self.backoff(), False
        while True:
            try:
                return self.attempt(method, path, body, query, timeout, text)
            except TurnkeepError as error:
                may_have_applied = error.may_have_applied = error.may_have_applied or may_have_applied
                if may_have_applied and not repeatable:
                    raise
                backoff.wait(error)
                if on_retry:
                    on_retry(error)

    def items(self, path: str, **query: Any) -> Iterator[Any]:
        """Yields every item of a list, and fetches each page when it is needed. `limit` is the size of a page."""
        query = {"limit": 100} | query
        while True:
            page = self.request("GET", path, query=query)
            yield from page["items"]
            # Only the first page waits.
            query |= {"cursor": page["next_cursor"], "wait": None}
            if not query["cursor"]:
                return


def parse(response: httpx.Response) -> Any:
    try:
        return None if response.status_code == httpx.codes.NO_CONTENT else response.json()
    except ValueError:
        raise gateway_error(response) from None
