"""A local server lives exactly as long as the program that started it."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from turnkeep import Client, LocalServer, TurnkeepError

TRAINER = """
import os, signal, sys, time
import gymnasium

signal.signal(signal.SIGINT, signal.default_int_handler)
env = gymnasium.{make}("turnkeep.gym:turnkeep/2048-v0")
{then}
try:
    print(env.unwrapped.client.url, flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    env.reset()
    print("trains on", flush=True)
"""
LASTING_WORKER = "if not os.fork(): time.sleep(60); os._exit(0)"
BRIEF_WORKER = "os.wait() if os.fork() else sys.exit()"


@pytest.fixture(params=["make", "make_vec"])
def start(request, tmp_path):
    """Starts a trainer as a shell starts a job, and gives it with its server's URL."""

    def start_trainer(then):
        command = [sys.executable, "-c", TRAINER.format(make=request.param, then=then)]
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        trainer = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment, process_group=0)

        @request.addfinalizer
        def end_job():
            with trainer, suppress(ProcessLookupError):
                os.killpg(trainer.pid, signal.SIGKILL)

        url = trainer.stdout.readline().strip()
        assert httpx.get(f"{url}/v1/kinds").is_success
        assert list(tmp_path.glob("*/games.unsynced"))
        return trainer, url

    return start_trainer


def assert_gone(url, folder):
    assert list(folder.iterdir()) == []
    with pytest.raises(httpx.ConnectError):
        httpx.get(url)


@pytest.mark.parametrize(("kill", "then"), [(os.kill, LASTING_WORKER), (os.killpg, "")], ids=["trainer", "job"])
def test_it_goes_with_its_database_when_the_trainer_is_killed(start, tmp_path, kill, then):
    trainer, url = start(then)
    kill(trainer.pid, signal.SIGKILL)
    deadline = time.monotonic() + 20
    while list(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert_gone(url, tmp_path)


def test_it_outlives_a_forked_worker_and_a_ctrl_c_that_is_caught(start, tmp_path):
    trainer, url = start(BRIEF_WORKER)
    os.killpg(trainer.pid, signal.SIGINT)
    assert (trainer.communicate(timeout=20)[0], trainer.returncode) == ("trains on\n", 0)
    assert_gone(url, tmp_path)


def test_its_own_client_answers_as_any_other_does(server, direct):
    with Client(server.url, direct.token) as plain:
        games = [client.create_game("2048", seed=1) for client in (direct, plain)]
        moved = [
            client.move(game, game["legal_moves"][0], note="é\n😀")
            for client, game in zip((direct, plain), games, strict=True)
        ]
        assert moved[0]["state"] == moved[1]["state"]
        assert next(plain.history(games[0]["id"]))["note"] == "é\n😀"
        refusals = []
        for client in (direct, plain):
            with pytest.raises(TurnkeepError) as refusal:
                client.move(games[0], "up")
            refusals.append(vars(refusal.value))
        assert refusals[0] == refusals[1]
        assert refusals[0]["code"] == "version_conflict"


def test_its_own_client_serves_many_threads_and_long_answers(direct):
    seeds = [f"{number:064x}" for number in range(600)]
    with ThreadPoolExecutor(8) as threads:
        games = list(threads.map(lambda seed: direct.create_game("2048", seed=seed), seeds))
    assert [game["seed"] for game in games] == seeds
    moves = [{"game": game["id"], "version": 0, "move": game["legal_moves"][0]} for game in games]
    assert [(item["game"], item["version"]) for item in direct.move_many(moves)] == [(game["id"], 1) for game in games]


def test_its_own_client_says_when_the_server_is_gone():
    with LocalServer() as server:
        client = server.client()
        client.retries = 0
        game = client.create_game("2048")
    with client:
        # The first attempt may be on the connection that was open. The second reaches nobody, and so does nothing.
        for _ in range(2):
            with pytest.raises(TurnkeepError, match="no_answer") as failure:
                client.move(game, game["legal_moves"][0])
    assert not failure.value.may_have_applied
