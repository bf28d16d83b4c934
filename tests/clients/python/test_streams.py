"""Following a game and downloading exports, over streams that break."""

import uuid
from datetime import datetime, timedelta

import pytest
from turnkeep import TurnkeepError

BREAKS = ["cut", "stall", "end cleanly", "end within a line"]


@pytest.fixture
def finished(direct):
    """The player's id, and those of six finished games in order."""
    return direct.player()["id"], sorted(direct.resign(direct.create_game("2048"))["id"] for _ in range(6))


def test_a_game_is_followed_without_a_gap_or_a_repeat(client, direct, fail):
    client.silence = 0.3
    game = direct.moves(direct.create_game("draws", {"turns": 10}), ["roll"] * 8)
    pages = [{"on": "events", "does": "send HTML", "status": status} for status in (502, 200)]
    fail(*({"on": "events", "does": does, "lines": 5} for does in BREAKS), *pages)
    versions = []
    for seen in client.follow(game["id"], after=0):
        versions.append(seen["version"])
        if seen["version"] == game["version"] and seen["status"] == "active":
            game = direct.move(game, "roll")
    assert versions == list(range(1, 11))
    assert list(client.follow(game["id"], after=10)) == []
    with pytest.raises(TurnkeepError, match="not_found"):
        next(client.follow(str(uuid.uuid4())))


def test_a_broken_download_is_resumed_with_each_game_once(client, fail, finished):
    player, ids = finished
    client.silence, client.retries = 0.3, 100
    details = {"on": "exports", "lines": 1, "status": 503, "code": "unavailable"}
    fail(*(details | {"does": does} for does in [*BREAKS, "break off"]))
    assert [export["id"] for export in client.export_games(player=player)] == ids


def test_a_download_takes_times_and_comes_whole_in_gzip(direct, finished):
    player, ids = finished
    yesterday = datetime.now() - timedelta(days=1)
    assert [export["id"] for export in direct.export_games(player=player, since=yesterday, states=True)] == ids
    assert list(direct.export_games(player=player, until=yesterday)) == []


def test_a_download_that_cannot_go_on_never_looks_complete(client, fail, finished):
    player, ids = finished
    client.retries = 0
    for fault, code in [
        ({"does": "cut"}, "no_answer"),
        ({"does": "end within a line"}, "no_answer"),
        ({"does": "end with HTML"}, "no_answer"),
        ({"does": "send HTML", "status": 200}, "gateway"),
        ({"does": "break off", "status": 500, "code": "damaged", "game": ids[2]}, "damaged"),
    ]:
        fail({"on": "exports", "lines": 2, **fault})
        with pytest.raises(TurnkeepError, match=code) as caught:
            list(client.export_games(player=player))
    assert [export["id"] for export in client.export_games(player=player, after=caught.value.game_id)] == ids[3:]
