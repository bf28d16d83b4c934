"""The official MCP SDK against /mcp, with the handshake of older versions of the protocol and without it."""

import asyncio

import pytest
from mcp import Client
from turnkeep import LocalServer


async def play_against_a_bot(url: str, mode: str) -> dict:
    async with Client(url, mode=mode) as client:

        async def call(tool: str, **arguments: object) -> dict:
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        assert "move" in [tool.name for tool in (await client.list_tools()).tools]
        assert "picks" in [kind["id"] for kind in (await call("list_games"))["items"]]
        game = await call("new_game", kind="picks", against="bots")
        seat = {"game": game["id"], "token": game["token"]}
        refusal = await client.call_tool("move", seat | {"move": "4"})
        assert refusal.is_error
        assert "legal moves: 1 2 3" in refusal.content[0].text
        while (game := await call("get_game", **seat, wait=30))["status"] != "finished":
            await call("move", **seat, move=game["legal_moves"][-1], note="The highest.")
        return game


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_plays_a_game_to_its_end(server: LocalServer, mode: str) -> None:
    game = asyncio.run(play_against_a_bot(f"{server.url}/mcp", mode))
    assert (game["scores"][game["you"]], game["places"][game["you"]]) == (12, 1)
