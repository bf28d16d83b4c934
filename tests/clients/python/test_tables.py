"""Seats that move at the same time: each move counts once."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from turnkeep import Client, TurnkeepError, play_turns
from turnkeep.shapes import Game, Seat

LOST_ANSWER = {"on": "POST", "does": "drop the answer"}


@pytest.fixture
def other(proxy_url):
    """A second player, through the proxy."""
    with Client(proxy_url, first_delay=0.001) as client:
        yield client


@pytest.fixture
def game(client, other):
    return other.join(client.create_game("picks", {"bank_seconds": 300})["id"])


def test_the_types_have_every_field_of_a_table(game):
    assert set(game) - {"token"} == Game.__required_keys__
    assert set(game["players"][0]) == Seat.__required_keys__


def test_two_moves_for_one_version_each_count_once_though_both_answers_are_lost(client, other, game, fail):
    fail(LOST_ANSWER | {"times": 2})
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(Client.move, [client, other], [game, game], ["1", "2"]))
    assert [answer["applied"] for answer in answers] == [1, 1]
    assert client.game(game["id"])["state"]["scores"] == [1, 2]
    with pytest.raises(TurnkeepError, match="version_conflict"):
        client.move(game, "1")


def test_a_lost_answer_to_a_move_after_another_seats_has_the_moves_own_events(client, other, game, fail):
    other.move(game, "2")
    fail(LOST_ANSWER)
    assert client.move(game, "1")["events"] == [{"seat": 0, "move": "1"}]


def test_two_bots_that_follow_a_table_play_it_to_its_end(client, other, game, fail):
    def play(bot, move):
        known = 0
        for seen in bot.follow(game["id"]):
            if seen["version"] >= known and seen["legal_moves"]:
                known = bot.move(seen, move)["version"]
        return seen["scores"]

    fail(LOST_ANSWER | {"times": 3})
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(play, [client, other], ["1", "2"])) == [[4, 8], [4, 8]]


def test_a_wait_for_a_turn_outlasts_the_timeout_and_ends_with_the_turn(server, direct, other):
    table = direct.create_game("picks")
    with Client(server.url, direct.token, timeout=1, retries=0) as hasty, ThreadPoolExecutor() as pool:
        assert list(hasty.turns(wait=1.5)) == []
        waiting = pool.submit(list, hasty.turns(wait=60))
        other.join(table["id"])
        assert [game["id"] for game in waiting.result(timeout=30)] == [table["id"]]


def test_one_loop_plays_all_tables_through_faults_a_late_move_and_a_deleted_game(
    client, direct, other, organiser, fail
):
    late, deleted, *tables = (other.join(client.create_game("picks")["id"]) for _ in range(5))

    def choose(game):
        if game["id"] == late["id"]:
            direct.resign(game)
        elif game["id"] == deleted["id"]:
            organiser.request("DELETE", f"/v1/admin/games/{game['id']}")
        elif 1 in game["turns"]:
            other.moves(game, ["2", "2"])
        return "1"

    fail({"on": "GET.*turns", "does": "drop the request", "times": 8}, LOST_ANSWER | {"times": 3})
    play_turns(client, choose, idle_seconds=0.2)
    assert [client.game(table["id"])["scores"] for table in tables] == [[4, 8]] * 3
    assert client.game(late["id"])["move_count"] == 0
