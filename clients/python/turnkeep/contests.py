"""Playing a whole contest. All progress is on the server, so either side can be restarted."""

import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from tqdm.auto import tqdm

from turnkeep.client import Client, escaped
from turnkeep.error import TurnkeepError
from turnkeep.shapes import Game
from turnkeep.turns import Choose, exists, patiently, play_turn

# How often a waiting seat is renewed. It lapses after 60 seconds.
ASK_AGAIN_SECONDS = 20
# The least and the most seconds between two looks at an upcoming contest, since this machine's clock may be wrong.
SHORTEST_NAP, LONGEST_NAP = 0.5, 10


def play_contest(client: Client, contest: str, choose: Choose, *, progress: bool = True) -> None:
    """Plays all your games of a contest of either format, and returns when none is left or the contest has closed.

    It waits for the contest to open, for opponents, and for a server that has gone away. Run again, it goes on.

    Args:
        contest: The contest's id.
        choose: Is given the game whenever you are on turn. It gives a move, a move and a note, or `RESIGN`. An illegal
            move is raised, as is any error of its own, and the game stays as it was.
        progress: Whether to draw a progress bar in a terminal or a notebook.
    """
    about = client.contest(contest)
    # The id of a repeating contest stands for its current period, which must not change midway.
    contest = about["id"]
    own = client.items(f"/v1/contests/{escaped(contest)}/games", limit=1000) if client.token else ()
    done, total = sum(game["status"] == "finished" for game in own), about.get("games_each", about["deals"])
    with tqdm(desc=contest, unit="game", initial=done, total=total, disable=None if progress else True) as bar:
        while game := next_game(client, contest, bar.set_postfix_str):
            bar.set_postfix_str("")
            try:
                play_game(client, game, choose)
                bar.update()
            except TurnkeepError as error:
                # The admin has deleted the game, and the contest says what comes instead.
                if error.code != "not_found" or exists(client, game):
                    raise


def next_game(client: Client, contest: str, say: Callable[[str], object]) -> Game | None:
    """Waits until you have a game that has begun. None if there will be no more."""
    while True:
        try:
            game = patiently(client, partial(client.enter_contest, contest))
        except TurnkeepError as error:
            if error.code == "no_deals_left":
                return None
            if error.code != "contest_not_open":
                raise
            about = patiently(client, partial(client.contest, contest))
            if about["status"] == "closed":
                return None
            say("waiting for the contest to open")
            left = datetime.fromisoformat(about["opens_at"]) - datetime.now(UTC)
            time.sleep(min(max(left.total_seconds(), SHORTEST_NAP), LONGEST_NAP))
            continue
        if game["status"] == "waiting":
            say("waiting for an opponent")
            game = after_waiting(client, game)
        # A table that still waits, or was given up, has no state.
        if game["status"] == "active" or game["state"] is not None:
            return game


def after_waiting(client: Client, table: Game) -> Game:
    """Gives a waiting table when it has changed, or when it is time to ask for it again."""
    path, query = f"/v1/games/{table['id']}", {"after": table["version"], "wait": ASK_AGAIN_SECONDS}
    try:
        table = client.request("GET", path, query=query)
    except TurnkeepError as error:
        if not error.is_temporary and error.code != "not_found":
            raise
    return table


def play_game(client: Client, game: Game, choose: Choose) -> None:
    """Plays a game to its end, with one request for each move, and one stream if there is an opponent to wait for."""
    with closing(client.follow(game["id"], game["version"])) as updates:
        while game["status"] == "active":
            if game["you"] in game["turns"]:
                game = play_turn(client, game, choose)
            else:
                known = game["version"]
                game = next((seen for seen in updates if seen["version"] > known), None) or client.game(game["id"])
