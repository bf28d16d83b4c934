"""The API's routes by name."""

from collections.abc import Generator, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast
from urllib.parse import quote

from turnkeep import streams, writes
from turnkeep.connection import Connection
from turnkeep.shapes import Game, GameVersion, HistoryEntry, Json, Move, MoveRefusal, Player, Position

FILE_TIMEOUT = 150


def escaped(name: str) -> str:
    return quote(name, safe="")


class Client(Connection):
    """One player's client for one server. Without a token, it keeps that of the first player that it makes."""

    def _post_as_player(self, path: str, body: Json, repeatable: bool | None = None) -> Any:
        """Sends a POST that makes a player if there is no token, and so can be repeated only with one."""
        answer = self.request("POST", path, body, repeatable=bool(self.token) if repeatable is None else repeatable)
        self.token = self.token or answer.get("token")
        return answer

    # Players

    def create_player(self, name: str | None = None, *, bot: bool = False) -> Player:
        return cast(Player, self._post_as_player("/v1/players", {"name": name, "bot": bot}, repeatable=name is None))

    def player(self, player_id: str = "me") -> Player:
        return cast(Player, self.request("GET", f"/v1/players/{player_id}"))

    def rename(self, name: str) -> Player:
        return cast(Player, self.request("PATCH", "/v1/players/me", {"name": name}))

    def ratings(self, player_id: str) -> Iterator[Json]:
        return self.items(f"/v1/players/{player_id}/ratings")

    # Games

    def kinds(self) -> Iterator[Json]:
        return self.items("/v1/kinds")

    def create_game(
        self, kind: str, options: Json | None = None, *, seed: int | str | None = None, listed: bool = False
    ) -> Game:
        """Creates a game. After a lost answer it asks again, which can leave a spare game that nobody plays."""
        body = {"kind": kind, "options": options, "seed": seed, "listed": listed}
        return cast(Game, self._post_as_player("/v1/games", body))

    def game(self, game_id: str, version: int | None = None) -> Game:
        return cast(Game, self.request("GET", f"/v1/games/{game_id}", query={"version": version}))

    def games(self, **filters: Any) -> Iterator[Game]:
        """Lists games, newest first."""
        return self.items("/v1/games", **filters)

    def history(self, game_id: str, *, after: int = 0, states: bool = False) -> Iterator[HistoryEntry]:
        return self.items(f"/v1/games/{game_id}/history", after=after, states=states)

    def drawing(self, game_id: str) -> str:
        """Fetches a game's board, drawn as text."""
        return str(self.request("GET", f"/v1/games/{game_id}/drawing")["text"])

    def follow(self, game_id: str, after: int | None = None) -> Generator[Game, None, None]:
        """Yields each version after `after`, or from the one that stands, up to the finish. It reconnects for ever."""
        return streams.follow(self, game_id, after)

    # Writes. Each sends the game's version, so it is applied at most once however often it is retried.

    def move(self, game: GameVersion, move: str, *, note: str | None = None) -> Game:
        """Plays a move. Its `note`, a text of up to 16 KiB, is kept in the history."""
        return writes.write(self, game, "moves", {"move": move, "note": note})

    def moves(self, game: GameVersion, moves: Sequence[str], *, note: str | None = None) -> Game:
        """Plays a batch, or one string in the game's notation. See `applied` and `rejected` in the answer."""
        return writes.write(self, game, "moves", {"moves": moves, "note": note})

    def move_many(self, moves: Sequence[Move]) -> list[Position | MoveRefusal]:
        """Plays one move in each of many games. A game's refusal is that result's `error`, and is not raised."""
        return writes.move_many(self, moves)

    def undo(self, game: GameVersion, count: int | Literal["all"] = 1) -> Game:
        return writes.write(self, game, "undo", {"count": count})

    def redo(self, game: GameVersion, count: int | Literal["all"] = 1) -> Game:
        return writes.write(self, game, "redo", {"count": count})

    def resign(self, game: GameVersion) -> Game:
        return writes.write(self, game, "resign", {})

    def hint(self, game: GameVersion) -> Game:
        """Asks for a hint, which is the answer's `hint`."""
        return writes.write(self, game, "hint", {})

    def autoplay(self, game: GameVersion, strategy: Literal["random", "best"], max_moves: int | None = None) -> Game:
        return writes.write(self, game, "autoplay", {"strategy": strategy, "max_moves": max_moves})

    def help(self, **query: str) -> Json:
        """Asks whether help would be refused, in a `game` or in a whole `kind`."""
        return cast(Json, self.request("GET", "/v1/help", query=query))

    # Tables

    def join(self, game_id: str) -> Game:
        return cast(Game, self._post_as_player(f"/v1/games/{game_id}/join", {}))

    def join_room(self, room: str, kind: str, options: Json | None = None, *, listed: bool = False) -> Game:
        body = {"kind": kind, "options": options, "listed": listed}
        return cast(Game, self._post_as_player(f"/v1/rooms/{escaped(room)}/join", body))

    def match(self, kind: str, options: Json | None = None) -> Game:
        """Seats you with strangers. While the game waits, ask again once a minute."""
        return cast(Game, self._post_as_player("/v1/match", {"kind": kind, "options": options}))

    def add_bot(self, game: GameVersion) -> Game:
        return writes.write(self, game, "join", {"add_bot": True})

    def leave(self, game: GameVersion, seat: int | None = None) -> Game:
        return writes.write(self, game, "leave", {"seat": seat})

    def rematch(self, game_id: str) -> Game:
        return cast(Game, self._post_as_player(f"/v1/games/{game_id}/rematch", {}))

    def turns(self, *, wait: float = 0) -> Iterator[Game]:
        """Lists the tables at which you may move, by deadline. While there is none, it waits up to `wait` seconds."""
        return self.items("/v1/players/me/turns", wait=wait)

    def arrange_game(self, kind: str, seats: Sequence[str], options: Json | None = None) -> Game:
        """Begins a game with these player ids in its seats. It takes the admin's token."""
        return cast(Game, self.request("POST", "/v1/admin/games", {"kind": kind, "seats": seats, "options": options}))

    # Contests and leaderboards

    def contests(self, **filters: Any) -> Iterator[Json]:
        return self.items("/v1/contests", **filters)

    def contest(self, contest_id: str) -> Json:
        return cast(Json, self.request("GET", f"/v1/contests/{escaped(contest_id)}"))

    def enter_contest(self, contest_id: str, deal: int | None = None) -> Game:
        """Gives your unfinished game of a contest, or else your next, or that of `deal`. At a table it may wait."""
        return cast(Game, self._post_as_player(f"/v1/contests/{escaped(contest_id)}/games", {"deal": deal}))

    def pairings(self, contest_id: str) -> Iterator[Json]:
        """Lists the games of a round robin that have begun, oldest first."""
        return self.items(f"/v1/contests/{escaped(contest_id)}/pairings", limit=1000)

    def results(self, contest_id: str) -> Json:
        """Fetches the signed results of a contest that has closed, once its last game has ended."""
        return cast(Json, self.request("GET", f"/v1/contests/{escaped(contest_id)}/results"))

    def leaderboard(self, board_id: str, **query: Any) -> Iterator[Json]:
        """Lists a leaderboard's entries, best first."""
        return self.items(f"/v1/leaderboards/{escaped(board_id)}", **query)

    # Levels

    def upload_pack(self, kind: str, file: str | PathLike[str], **query: Any) -> Json:
        body = Path(file).read_bytes()
        return cast(Json, self.request("POST", "/v1/packs", body, query={"kind": kind, **query}, timeout=FILE_TIMEOUT))

    def pack(self, pack_id: str) -> Json:
        return cast(Json, self.request("GET", f"/v1/packs/{escaped(pack_id)}"))

    def levels(self, pack_id: str) -> Iterator[Json]:
        return self.items(f"/v1/packs/{escaped(pack_id)}/levels", limit=1000)

    def solve(self, kind: str, **puzzle: Any) -> Json:
        body = {"kind": kind, **puzzle}
        return cast(Json, self.request("POST", "/v1/solve", body, repeatable=True, timeout=writes.SEARCH_TIMEOUT))

    # Exports

    def keys(self) -> Json:
        """Fetches the JWK Set that checks the site's signatures."""
        return cast(Json, self.request("GET", "/v1/keys"))

    def export_game(self, game_id: str) -> Json:
        return cast(Json, self.request("GET", f"/v1/games/{game_id}/replay"))

    def export_games(self, **filters: Any) -> Iterator[Json]:
        """Yields the export of each finished game, or by `status`. It resumes a broken download, or else raises."""
        return streams.export_games(self, filters)
