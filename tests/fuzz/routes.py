"""Looks for server errors with Schemathesis, on a private server, as a player and as the admin.

Usage: python tests/fuzz/routes.py BINARY [SECONDS [OPERATION_ID...]], after `pip install schemathesis`.
"""

import json
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests

# The operations that are tried unless others are named. None of them removes a player or a game that the rest need.
OPERATIONS = """guide llms_txt get_keys get_help_refusal get_results list_pairings list_turns get_asset put_asset
    delete_asset list_assets list_acts arrange_game read_level_file draw_qr_code""".split()
PUSH = ["get_push", "subscribe_to_push", "unsubscribe_from_push"]
# The base point of P-256, which is a valid public key.
POINT = "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU"
ADMIN = secrets.token_hex(24)
ROOT = Path(__file__).parents[2]


def call(method, path, body=None):
    sent = {"data" if isinstance(body, bytes) else "json": body}
    answer = requests.request(method, url + path, headers={"Authorization": f"Bearer {ADMIN}"}, **sent)
    assert answer.ok, answer.text
    return answer.json() if answer.content else None


def prepare():
    """Makes what the routes need, and gives two tokens and the OpenAPI document with real values in it."""
    ada, bo, cy, subscriber = (call("POST", "/v1/players", {"name": name}) for name in ["Ada", "Bob", "Cyd", "Dee"])
    players = [player["id"] for player in (ada, bo, cy)]
    game = call("POST", "/v1/admin/games", {"kind": "reversi", "seats": players[:2]})
    contests = {"league": "reversi", "old-league": "reversi", "cup": "2048", "old-cup": "2048"}
    for name, kind in contests.items():
        contest = {"id": name, "kind": kind, "entrants": players, "closes_at": "2099-01-01T00:00:00Z"}
        call("POST", "/v1/admin/contests", contest)
        if name.startswith("old"):
            call("PATCH", f"/v1/admin/contests/{name}", {"closes_at": "now"})
    call("PUT", "/v1/admin/kinds/reversi/files/assets/kept.svg", b"<svg/>")
    kinds = [kind["id"] for kind in call("GET", "/v1/kinds")["items"]]
    real = {
        "kind": kinds,
        "game": [game["id"]],
        "path": ["a.svg", "cards/é.png"],
        "seats": [players[:2], players],
        "options": [{}],
        "endpoint": [f"https://{address}/push"],
        "p256dh": [POINT],
        "auth": ["A" * 22],
    }

    def with_real(name, schema, known):
        # A generated id names nothing, and the negative cases try those anyway.
        others = [] if name in ("id", "kind", "game") else [schema]
        return {"anyOf": [{"enum": known[name]}, *others]} if name in known else schema

    document = call("GET", "/openapi.json")
    for path, methods in document["paths"].items():
        known = real | {"id": list(contests) if "/contests/" in path else ["reversi", "mines", "2048"]}
        for parameter in (each for operation in methods.values() for each in operation.get("parameters", [])):
            parameter["schema"] = with_real(parameter["name"], parameter["schema"], known)
            if parameter["name"] == "wait":
                parameter["schema"] = {"type": "number", "maximum": 0.1}
    for schema in document["components"]["schemas"].values():
        for name, field in schema.get("properties", {}).items():
            schema["properties"][name] = with_real(name, field, real)
    schemas, keys = document["components"]["schemas"], {"p256dh": POINT, "auth": real["auth"][0]}
    schemas["NewPushSubscription"]["examples"] = [{"endpoint": real["endpoint"][0], "keys": keys}]
    schemas["ArrangedGame"]["examples"] = [{"kind": "reversi", "seats": players[:2]}]
    for parameter in document["paths"]["/v1/kinds/{id}/files/assets/{path}"]["get"]["parameters"]:
        parameter["example"] = {"id": "reversi", "path": "kept.svg"}[parameter["name"]]
    level_file = document["paths"]["/v1/admin/maps"]["post"]["requestBody"]["content"]["application/octet-stream"]
    level_file["schema"] = {"type": "string", "pattern": r"^#####\n#@\$\.#\n#####\n[-#@$.*+ |0-9\n]*$"}
    return ada["token"], subscriber["token"], document


with socket.create_server(("127.0.0.1", 0)) as free:
    address = f"127.0.0.1:{free.getsockname()[1]}"
url = f"http://{address}"
seconds, operations = int(sys.argv[2]) if sys.argv[2:] else 180, sys.argv[3:] or OPERATIONS + PUSH
serve = [Path(sys.argv[1]).resolve(), "serve", "--bind", address, "--games", ROOT / "examples", "--admin-token", ADMIN]
serve += ["--rate-limit", "0", "--push-hosts", address, "--log-level", "error"]
with tempfile.TemporaryDirectory() as folder, subprocess.Popen(serve, cwd=folder, env={}) as server:
    try:
        while server.poll() is None:
            try:
                requests.get(f"{url}/readyz").raise_for_status()
                break
            except requests.RequestException:
                time.sleep(0.2)
        player, subscriber, document = prepare()
        Path(folder, "openapi.json").write_text(json.dumps(document))
        # Only a player who is in no game subscribes, so that nothing is ever sent to a generated address.
        push, others = ([name for name in operations if (name in PUSH) == wanted] for wanted in (True, False))
        failed = False
        for token, names, share in [(player, others, 0.35), (subscriber, push, 0.15), (ADMIN, operations, 0.5)]:
            run = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", "--url", url]
            run += ["--checks", "not_a_server_error", "--phases", "examples,coverage,fuzzing", "--max-redirects", "0"]
            run += ["--max-time", str(int(seconds * share) + 1), "--suppress-health-check", "all"]
            run += ["--header", f"Authorization: Bearer {token}", *(f"--include-operation-id={name}" for name in names)]
            failed |= bool(names) and subprocess.run(run, cwd=folder).returncode != 0
    finally:
        server.terminate()
sys.exit(failed)
