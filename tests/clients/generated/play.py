"""Plays through the client that openapi-python-client generates as `generated_client`. Usage: play.py URL"""

import sys
from io import BytesIO

from generated_client import AuthenticatedClient, Client
from generated_client.api.games import create_game, get_history, list_games
from generated_client.api.levels import upload_pack
from generated_client.api.play import play_moves, resign, undo
from generated_client.api.players import create_player
from generated_client.models import Game, MovesBody, NewGame, Problem, Twenty48Options, Twenty48State
from generated_client.types import File

player = create_player.sync(client=Client(sys.argv[1]))
client = AuthenticatedClient(sys.argv[1], player.token)

game = create_game.sync(client=client, body=NewGame(kind="2048", options=Twenty48Options(width=3)))
play_moves.sync(game.id, client=client, body=MovesBody(move=game.legal_moves[0]))
game = undo.sync(game.id, client=client)
while game.status == "active":
    game = play_moves.sync(game.id, client=client, body=MovesBody(move=game.legal_moves[0], version=game.version))
assert len(Twenty48State.from_dict(game.state).board[0]) == 3
assert get_history.sync(game.id, client=client).items[0].events[-1]["type"] == "spawn"

refusal = resign.sync(game.id, client=client)
assert isinstance(refusal, Problem) and refusal.code == "game_finished"

[listed] = list_games.sync(client=client, player=player.id).items
assert isinstance(listed, Game) and listed.id == game.id

pack = upload_pack.sync(client=client, kind="sokoban", body=File(BytesIO(b"#####\n#@$.#\n#####\n")))
puzzle = create_game.sync(
    client=client, body=NewGame.from_dict({"kind": "sokoban", "options": {"level": f"{pack.id}/1"}})
)
assert puzzle.options["map"] == ["#####", "#@$.#", "#####"]

# A kind that the document does not know, and a status that a newer server might have.
other = create_game.sync(client=client, body=NewGame.from_dict({"kind": "draws", "options": {"turns": 2}}))
assert other.options["turns"] == 2
assert Game.from_dict(other.to_dict() | {"status": "paused"}).status == "paused"
