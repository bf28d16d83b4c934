"""Errors, retries, paging and the named calls."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from turnkeep import Client, Game, LocalServer, TurnkeepError


def error_of(call, *args):
    with pytest.raises(TurnkeepError) as caught:
        call(*args)
    return caught.value


def refusal(status, code, **more):
    return {"on": "GET", "does": "refuse", "status": status, "code": code, **more}


def test_a_refusal_is_one_error_with_the_problems_code(client):
    game = client.create_game("sokoban", {"map": "#####\n#@$.#\n#####"})
    error = pickle.loads(pickle.dumps(error_of(client.move, game, "left")))
    assert (error.code, error.status, error.problem["legal_moves"]) == ("illegal_move", 422, ["right"])
    assert str(error) == f"illegal_move: {error.problem['detail']}"
    with pytest.raises(ValueError, match="must start with http"):
        Client("localhost:8080")


def test_a_game_has_the_fields_of_its_type(client):
    assert client.create_game("2048").keys() == Game.__required_keys__


def test_a_gateways_own_answer_and_none_have_codes_of_their_own(client, fail):
    client.retries = 0
    for does, status in [("send HTML", 502), ("send HTML", 200), ("send HTML", 301), ("send JSON", 503)]:
        fail({"on": "GET", "does": does, "status": status})
        error = error_of(client.player)
        assert (error.code, error.status, error.problem) == ("gateway", status, None)
    fail({"on": "GET", "does": "drop the request"})
    assert str(error_of(client.player)).startswith("no_answer: no answer from http:")


def test_temporary_failures_are_retried_so_often_and_lasting_ones_never(client, direct, fail):
    fail(refusal(429, "rate_limited"), refusal(503, "unavailable"), refusal(500, "internal"))
    assert client.player() == direct.player()
    for fault in [refusal(503, "unavailable", times=6), refusal(500, "damaged"), refusal(429, "x", retry_after=3600)]:
        fail(fault)
        assert error_of(client.player).code == fault["code"]


def test_a_retry_after_of_a_minute_is_waited_out_and_a_longer_one_raised_at_once(client, fail, monkeypatch):
    game, waits = client.create_game("draws"), []
    monkeypatch.setattr("time.sleep", waits.append)
    fail(refusal(429, "rate_limited", retry_after=60))
    client.player()
    for call, *args in [
        (client.move, game, "roll"),
        (client.move_many, [{"game": game["id"], "move": "roll", "version": 0}]),
        (next, client.follow(game["id"])),
        (next, client.export_games()),
    ]:
        fail(refusal(429, "rate_limited", on="/v1/", retry_after=61))
        error = error_of(call, *args)
        assert (error.code, error.retry_after, error.may_have_applied) == ("rate_limited", 61, False)
    assert waits == [60]


def test_a_write_without_a_version_is_retried_only_when_nothing_can_have_happened(client, fail):
    game_id = client.create_game("draws")["id"]
    fail(refusal(429, "rate_limited", on="POST"), {"on": "POST", "does": "lose the answer in a 502"})
    assert error_of(client.request, "POST", f"/v1/games/{game_id}/moves", {"move": "roll"}).may_have_applied
    assert client.game(game_id)["version"] == 1


def test_a_list_is_paged_to_its_end(client, fail):
    made = [client.create_game("2048")["id"] for _ in range(5)]
    fail({"on": "cursor=", "does": "drop the answer"})
    assert [game["id"] for game in client.games(player=client.player()["id"], limit=2, room=None)] == made[::-1]


def test_a_pack_is_uploaded_solved_and_ranked(client, tmp_path):
    (tmp_path / "levels.sok").write_text("######\r\n#@ $.#\r\n######\r\n", "utf-16")
    pack = client.upload_pack("sokoban", tmp_path / "levels.sok", name="One & only")
    [level] = client.levels(pack["id"])
    moves = client.solve("sokoban", level=level["id"])["moves"]
    game = client.moves(client.create_game("sokoban", {"level": level["id"]}), moves)
    assert (pack["name"], client.export_game(game["id"])["notation"]) == ("One & only", "rR")
    name = client.rename("Zoë")["name"]
    assert [entry["player"]["name"] for entry in client.leaderboard(game["leaderboards"][0])] == [name]
    assert "draws" in [kind["id"] for kind in client.kinds()]


def test_two_players_meet_and_are_rated(client, server):
    def play(player):
        for game in player.follow(table["id"]):
            if game["legal_moves"]:
                player.move(game, game["legal_moves"][0])
        return player.rematch(table["id"])["id"]

    with server.client() as other, ThreadPoolExecutor() as threads:
        # This table stays unfilled, since a game that ends at the deal would be rated too.
        assert other.join(client.join_room("green", "schwarzer-peter", {"players": 3})["id"])["you"] == 1
        for player in (client, other):
            table = player.match("schwarzer-peter", {"players": 2})
        assert len(set(threads.map(play, [client, other]))) == 1
    assert [rating["games"] for rating in client.ratings(client.player()["id"])] == [1]


def test_a_contest_is_entered_once_though_the_answer_is_lost(client, server, admin, fail):
    contest = {"id": "cup", "kind": "2048", "deals": 2, "closes_at": "2100-01-01T00:00:00Z"}
    with Client(server.url, admin) as host:
        host.request("POST", "/v1/admin/contests", contest)
    fail({"on": "POST", "does": "drop the answer"})
    assert client.enter_contest("cup")["contest"] == {"id": "cup", "deal": 1}
    assert len(list(client.items("/v1/contests/cup/games"))) == 1
    assert client.contest("cup") in client.contests(status="open")


def test_a_local_server_ignores_a_real_ones_settings_and_leaves_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("TURNKEEP_DATABASE", str(tmp_path / "real.db"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with LocalServer() as server, server.client() as client:
        assert client.create_game("2048")["version"] == 0
    with pytest.raises(RuntimeError, match="did not start"):
        LocalServer("--no-such-flag")
    with pytest.raises(FileNotFoundError, match="put it on the PATH"):
        LocalServer(binary=str(tmp_path / "missing"))
    assert list(tmp_path.iterdir()) == []
