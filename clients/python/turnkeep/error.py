"""The one error that the library raises."""

from functools import partial
from typing import Any, Self

import httpx

from turnkeep.shapes import Problem

# The statuses by which the server says that it did nothing, and may do it later.
TRY_LATER = (408, 429)
# The 500s that come again however often one asks.
LASTING_FAULTS = ("damaged", "script_failed")


class TurnkeepError(Exception):
    """A refusal by the server, or a failure to reach it.

    Attributes:
        code: The problem's code, or `no_answer`, or `gateway` if something else answered in the server's place.
        status: The HTTP status, if there was an answer.
        problem: The server's problem document, if it was the server that answered.
        hint: The problem's advice for a program, such as the route that lists what is allowed.
        retry_after: The seconds in the answer's `Retry-After`.
        is_temporary: Whether the same request may succeed later.
        may_have_applied: Whether this attempt, or an earlier one of the same call, may have taken effect.
        game_id: The game at which an export broke off.
    """

    def __init__(self, code: str, detail: str, status: int | None = None, problem: Problem | None = None) -> None:
        super().__init__(f"{code}: {detail}")
        is_refusal = code in LASTING_FAULTS or (status is not None and 300 <= status < 500)
        self.code = code
        self.detail = detail
        self.status = status
        self.problem = problem
        self.hint = problem.get("hint") if problem else None
        self.retry_after = 0
        self.is_temporary = not is_refusal or status in TRY_LATER
        self.may_have_applied = not is_refusal
        self.game_id: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets the error pass from a worker process to its parent."""
        return partial(type(self), self.code, self.detail), (), self.__dict__

    @classmethod
    def from_problem(cls, problem: Problem) -> Self:
        return cls(problem["code"], problem["detail"], problem["status"], problem)


def gateway_error(response: httpx.Response) -> TurnkeepError:
    status = response.status_code
    detail = f"the answer from {response.url} (HTTP {status}) is not turnkeep's"
    return TurnkeepError("gateway", f"{detail}; check the URL, and any gateway in between", status)


def no_answer_error(url: object, reason: object) -> TurnkeepError:
    error = TurnkeepError("no_answer", f"no answer from {url}: {reason}")
    error.may_have_applied = not isinstance(reason, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
    return error


def response_error(response: httpx.Response) -> TurnkeepError:
    """The error for an answer that is not 2xx, and that has been read."""
    try:
        body = response.json()
    except ValueError:
        body = None
    match body:
        case {"status": response.status_code, "code": str(), "detail": str()}:
            error = TurnkeepError.from_problem(body)
        case _:
            error = gateway_error(response)
    seconds = response.headers.get("Retry-After", "")
    error.retry_after = int(seconds) if seconds.isdecimal() else 0
    return error
