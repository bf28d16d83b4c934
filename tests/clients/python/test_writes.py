"""No write is lost or doubled, and nobody else's is taken for one's own."""

from itertools import product

import pytest
from turnkeep import Position, TurnkeepError

OPEN_BOARD = {"board": [[0, 0, 0, 0], [0, 2, 0, 0], [0, 0, 4, 0], [0, 0, 0, 0]]}
LOST_ANSWER = {"on": "POST", "does": "drop the answer"}
FAULTS = [
    LOST_ANSWER,
    {"on": "POST", "does": "drop the request"},
    {"on": "POST", "does": "lose the answer in a 502"},
    {"on": "POST", "does": "send JSON", "status": 502},
    {"on": "POST", "does": "refuse", "status": 503, "code": "unavailable"},
]


def new_game(client):
    return client.create_game("2048", OPEN_BOARD, seed=1)


def log_of(client, game):
    return [entry["move"] or entry["type"] for entry in client.history(game["id"])]


def test_through_any_two_faults_a_move_gives_what_it_gives_without_them(client, direct, fail):
    game, twin = new_game(direct), new_game(direct)
    for pair in product(FAULTS, repeat=2):
        fail(*pair)
        move = game["legal_moves"][0][0].upper()
        game, twin = client.move(game, move), direct.move(twin, move)
        assert {name for name in twin if game[name] != twin[name]} <= {"id", "created_at", "updated_at"}
    assert log_of(direct, game) == log_of(direct, twin)


def test_an_answer_that_never_comes_is_given_up_and_asked_for_again(client, direct, fail):
    client.timeout, client.retries = 0.3, 100
    fail({"on": "POST", "does": "hold the answer"})
    assert log_of(direct, client.move(new_game(direct), "left")) == ["left"]


def test_every_other_write_survives_a_lost_answer(client, direct, fail):
    def lost(write, *args):
        fail(LOST_ANSWER)
        return write(*args)

    game = lost(client.moves, new_game(direct), ["left", "up"])
    game = lost(client.hint, lost(client.redo, lost(client.undo, game, "all"), 2))
    assert game["hint"] in game["legal_moves"]
    game = lost(client.autoplay, game, "best", 2)
    assert game["applied"] == 2
    types = [entry["type"] for entry in direct.history(lost(client.resign, game)["id"])]
    assert types == ["move", "move", "undo", "redo", "assist", "assist", "move", "move", "resign"]

    table = lost(client.add_bot, direct.create_game("schwarzer-peter", {"players": 4}))
    table = lost(client.leave, lost(client.add_bot, table), 1)
    assert [seat["server_bot"] for seat in table["players"]] == [False, True]


@pytest.mark.parametrize(
    ("write", "own", "other"),
    [
        ("move", "roll", {"move": "wide"}),
        ("moves", ["roll", "roll"], {"moves": ["roll", "wide"]}),
        ("moves", ["roll", "roll"], {"move": "roll"}),
        ("undo", 1, {"count": 2}),
    ],
)
def test_another_devices_write_is_a_conflict_even_after_a_lost_answer(client, direct, fail, write, own, other):
    game = direct.moves(direct.create_game("draws"), ["roll", "roll"])
    fail(LOST_ANSWER | {"body": other})
    with pytest.raises(TurnkeepError, match="version_conflict") as caught:
        getattr(client, write)(game, own)
    assert caught.value.problem["game"] == direct.game(game["id"])


def test_a_lost_answer_is_recovered_for_moves_that_are_stored_in_other_words(client, direct, fail):
    game = new_game(direct)
    fail(LOST_ANSWER)
    played = client.moves(game, [" L ", "UP"])
    assert (played["version"], played["applied"], log_of(direct, game)) == (2, 2, ["left", "up"])


def test_an_error_has_the_servers_hint(direct):
    with pytest.raises(TurnkeepError) as caught:
        direct.request("GET", "/v1/kinds/none")
    assert "/v1/kinds" in caught.value.hint


def test_with_no_answer_lost_the_very_same_move_is_not_ours(client, direct):
    game = new_game(direct)
    direct.move(game, "left")
    with pytest.raises(TurnkeepError, match="version_conflict"):
        client.move(game, "left")


@pytest.mark.parametrize(
    "fault", [*FAULTS, {"on": "POST", "does": "fail the first item", "status": 503, "code": "unavailable"}]
)
def test_each_of_many_games_gets_its_move_once(client, direct, fail, fault):
    games = [new_game(direct) for _ in range(3)]
    direct.move(games[2], "right")
    fail(fault)
    *played, refused = client.move_many([{"game": game["id"], "move": "left", "version": 0} for game in games])
    position = {name: value for name, value in direct.game(games[0]["id"]).items() if name in Position.__annotations__}
    assert played == [{"game": game["id"], **position} for game in games[:2]]
    assert refused["error"]["code"] == "version_conflict"
    assert [log_of(direct, game) for game in games] == [["left"], ["left"], ["right"]]


def test_more_moves_than_one_request_takes_are_answered_in_order(direct):
    ids = [f"00000000-0000-7000-8000-{number:012}" for number in range(1001)]
    results = direct.move_many([{"game": game, "move": "up", "version": 0} for game in ids])
    assert [(result["game"], result["error"]["code"]) for result in results] == [(game, "not_found") for game in ids]
