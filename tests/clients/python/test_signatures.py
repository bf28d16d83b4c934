"""The check of a signature in docs/api.md, which uses no code of ours."""

import re
from pathlib import Path

import httpx
import pytest
from cryptography.exceptions import InvalidSignature

PAGE = (Path(__file__).parents[3] / "docs/api.md").read_text()
CHECK = re.search(r"### Signatures\n.*?```python\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.mark.parametrize("path", ["/v1/games/{id}/replay", "/v1/exports?player={player}&states=true"])
def test_other_libraries_check_a_signature(server, direct, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {direct.token}"}) as http:
        game = http.post("/v1/games", json={"kind": "2048"}).json()
        move = {"move": game["legal_moves"][0], "note": 'because \0\x1f\x7f "é" \u2028 😀'}
        http.post(f"/v1/games/{game['id']}/moves", json=move).raise_for_status()
        http.post(f"/v1/games/{game['id']}/resign").raise_for_status()
        export = http.get(path.format(id=game["id"], player=game["players"][0]["id"])).content
        Path("keys.json").write_bytes(http.get("/v1/keys").content)
    Path("game.json").write_bytes(export)
    exec(CHECK, {})
    Path("game.json").write_bytes(export.replace(b"because", b"despite"))
    with pytest.raises(InvalidSignature):
        exec(CHECK, {})
