"""A server, and the faulty proxy in front of it. The `turnkeep` under test is the one on the PATH."""

import subprocess
from pathlib import Path

import httpx
import pytest
from turnkeep import Client, LocalServer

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
