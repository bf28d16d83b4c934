"""A server, and the faulty proxy in front of it. The `turnkeep` under test is the one on the PATH."""

import subprocess
import time
import uuid
from pathlib import Path

import httpx
import pytest
from turnkeep import Client, LocalServer, TurnkeepError

TESTS = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def admin():
    return "the-admin-of-these-tests"


@pytest.fixture(scope="session")
def server(admin):
    with LocalServer("--games", str(TESTS / "games"), "--admin-token", admin, "--assists", "all") as running:
        yield running


@pytest.fixture(scope="session")
def proxy_url(server):
    with subprocess.Popen(["node", TESTS / "proxy.js", server.url], stdout=subprocess.PIPE, text=True) as proxy:
        yield proxy.stdout.readline().strip()
        proxy.kill()


@pytest.fixture
def fail(proxy_url):
    """Sets the faults to come. The test fails if one of them has not happened."""
    url = httpx.URL(proxy_url).join("/faults")
    with httpx.Client() as http:
        yield lambda *faults: http.put(url, json=faults)
        left = http.get(url).json()
        http.put(url, json=[])
    assert left == []


@pytest.fixture
def direct(server):
    """A new player's second device."""
    with server.client() as client:
        client.create_player()
        yield client


@pytest.fixture
def client(proxy_url, direct):
    """The same player, through the proxy."""
    with Client(proxy_url + "/", direct.token + "\n", first_delay=0.001) as client:
        yield client


class Organiser(Client):
    """The admin, who runs contests."""

    def entrants(self, *names):
        return [self.create_player(name) for name in names]

    def make_contest(self, kind, players, **fields):
        plan = {"id": uuid.uuid4().hex, "kind": kind, "closes_at": "2099-01-01T00:00:00Z", "assists": True}
        entrants = [player["id"] for player in players]
        return self.request("POST", "/v1/admin/contests", plan | fields | {"entrants": entrants})["id"]

    def close_contest(self, contest):
        """Closes a contest, and gives its results."""
        self.request("PATCH", f"/v1/admin/contests/{contest}", {"closes_at": "now"})
        for _ in range(200):
            try:
                return self.results(contest)
            except TurnkeepError as error:
                assert error.code == "contest_not_closed"
                time.sleep(0.05)
        pytest.fail("the contest has no results")


@pytest.fixture
def organiser(server, admin):
    with Organiser(server.url, admin) as client:
        yield client
