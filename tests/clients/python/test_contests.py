"""Notes, arranged games, and playing a whole contest."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from turnkeep import RESIGN, Client, TurnkeepError, contests, play_contest

FOR_TWO = {"players": 2}


def first_move(game):
    return game["legal_moves"][0]


def points(results):
    return {row["player"]["id"]: row["metrics"]["points"] for row in results["standings"]}


def notes(client, game_id):
    return [entry.get("note") for entry in client.history(game_id) if entry["type"] == "move"]


@pytest.fixture
def pair(organiser):
    return organiser.entrants(None, None)


@pytest.fixture
def league(organiser, pair):
    return organiser.make_contest("picks", pair, options=FOR_TWO)


@pytest.fixture
def start(server):
    """Runs a player's `play_contest` in a thread, and gives its future and the requests that it makes."""
    pool = ThreadPoolExecutor()

    def run(player, contest, choose, url=server.url, **settings):
        requests = []
        http = httpx.Client(event_hooks={"request": [lambda sent: requests.append(f"{sent.method} {sent.url.path}")]})
        client = Client(url, player["token"], first_delay=0.001, http=http, **settings)
        return pool.submit(play_contest, client, contest, choose), requests

    yield run
    pool.shutdown(wait=False)


def finish(*runs):
    for future, _ in runs:
        future.result(timeout=60)


def test_a_move_a_batch_and_many_games_carry_notes(client):
    game = client.move(client.create_game("2048", seed=1), "left", note="one")
    game = client.moves(game, ["right", "left"], note="two")
    client.move_many([{"game": game["id"], "move": first_move(game), "version": game["version"], "note": "three"}])
    assert notes(client, game["id"]) == ["one", None, "two", "three"]


def test_the_admin_arranges_a_game(organiser, pair):
    seats = [player["id"] for player in reversed(pair)]
    game = organiser.arrange_game("picks", seats, FOR_TWO)
    assert (game["status"], [player["id"] for player in game["players"]]) == ("active", seats)


def test_a_round_robin_takes_one_request_for_each_move(organiser, start):
    players = organiser.entrants(None, None, None)
    league = organiser.make_contest("picks", players, options=FOR_TWO)
    runs = [start(one, league, lambda _, pick=pick: (pick, "why")) for one, pick in zip(players, "123", strict=True)]
    finish(*runs)
    for _, requests in runs:
        assert sum(request.endswith("/moves") for request in requests) == 4 * 4
        # Each of the 4 games may also take an ask, a wait and a stream, and the start and the end take 3.
        assert len(requests) <= 4 * 4 + 4 * 3 + 3
    pairings = list(organiser.pairings(league))
    assert (len(pairings), notes(organiser, pairings[0]["game_id"])) == (6, ["why"] * 8)
    results = organiser.close_contest(league)
    assert [points(results)[player["id"]] for player in players] == [0, 4, 8]
    assert results["signature"]["key"] == organiser.keys()["keys"][0]["kid"]


def test_it_waits_for_a_contest_of_deals_to_open_and_can_resign(organiser, pair, start):
    opens_at = (datetime.now(UTC) + timedelta(seconds=1)).isoformat()
    cup = organiser.make_contest("2048", pair, deals=2, opens_at=opens_at)
    finish(start(pair[0], cup, lambda game: first_move(game) if game["move_count"] < 3 else RESIGN))
    games = organiser.close_contest(cup)["games"]
    assert [(game["outcome"], game["move_count"]) for game in map(organiser.game, games)] == [("resigned", 3)] * 2


@pytest.mark.parametrize(("choice", "error"), [("9", TurnkeepError), (None, TypeError)])
def test_a_bot_that_has_crashed_goes_on_with_its_game(organiser, pair, league, start, choice, error):
    other = start(pair[1], league, lambda _: "1")
    with pytest.raises(error):
        finish(start(pair[0], league, lambda game: "2" if game["state"]["round"] == 1 else choice))
    finish(start(pair[0], league, lambda _: "2"), other)
    assert points(organiser.close_contest(league)) == {pair[0]["id"]: 4, pair[1]["id"]: 0}


def test_it_outlasts_its_clients_retries_while_the_server_is_away(organiser, pair, league, start, proxy_url, fail):
    away = [{"on": on, "does": "drop the answer", "times": 5} for on in ("POST .*/contests/", "POST .*/moves")]
    fail(*away)
    asked = []
    patient = start(pair[0], league, lambda game: asked.append(game) or "2", proxy_url, retries=1)
    finish(patient, start(pair[1], league, first_move))
    assert len(asked) == 8
    assert points(organiser.close_contest(league))[pair[0]["id"]] == 4


def test_a_waiting_seat_is_renewed_and_replaced_until_the_close(organiser, pair, league, start, monkeypatch):
    monkeypatch.setattr(contests, "ASK_AGAIN_SECONDS", 1)
    _, requests = waiting = start(pair[0], league, first_move)

    def await_asks(count):
        deadline = time.monotonic() + 30
        while requests.count(f"POST /v1/contests/{league}/games") < count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    await_asks(2)
    with Client(organiser.url, pair[0]["token"]) as device:
        left = device.leave(device.enter_contest(league))
    await_asks(5)
    assert requests[-1] != f"GET /v1/games/{left['id']}"
    organiser.close_contest(league)
    finish(waiting)


def test_a_move_that_comes_too_late_costs_only_its_game(organiser, pair, league, start):
    def overtaken(game):
        with Client(organiser.url, pair[0]["token"]) as device:
            device.request("POST", f"/v1/games/{game['id']}/resign", {})
        return "1"

    finish(start(pair[0], league, overtaken), start(pair[1], league, first_move))
    assert points(organiser.close_contest(league))[pair[1]["id"]] == 4


def test_a_game_that_the_admin_deletes_is_played_again(organiser, pair, league, start):
    deleted = []

    def choose(game):
        if not deleted:
            deleted.append(game["id"])
            organiser.request("DELETE", f"/v1/admin/games/{game['id']}")
        return "2"

    finish(start(pair[0], league, choose), start(pair[1], league, first_move))
    games = organiser.close_contest(league)["games"]
    assert (len(games), deleted[0] in games) == (2, False)
