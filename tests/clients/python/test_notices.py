"""Webhooks and push messages, as libraries that are not the server's read them. All of it stays on loopback."""

import base64
import datetime
import json
import os
import queue
import re
import socket
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from pathlib import Path

import http_ece
import httpx
import jwt
import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from turnkeep import LocalServer

ROOT = Path(__file__).parents[3]
RECEIVER = re.search(r"## Webhooks\n.*?```python\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
PUSH = "/v1/players/me/push"


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@contextmanager
def stand_in(tls=None):
    """A server that keeps what is posted to it, and answers with the status that ends the path."""
    received = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.put((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(int(self.path[-3:]))
            self.send_header("Location", "/redirected/201")
            self.send_header("Content-Length", "0")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        if tls:
            listener.socket = tls.wrap_socket(listener.socket, server_side=True)
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{listener.server_port}", received
        finally:
            listener.shutdown()


def eventually(is_so):
    deadline = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def player(server, name):
    with httpx.Client(base_url=server.url) as http:
        http.headers["Authorization"] = "Bearer " + http.post("/v1/players", json={"name": name}).json()["token"]
        yield http


def test_the_documented_receiver_posts_a_finish_and_refuses_a_forgery():
    secret = "whsec_" + base64.b64encode(os.urandom(32)).decode()
    # The port stays bound, so that nothing else takes it before the receiver listens there.
    with socket.socket() as reserved, stand_in() as (chat, posted):
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        url = f"http://127.0.0.1:{port}/"
        settings = {"TURNKEEP_WEBHOOK_SECRET": secret, "CHAT_URL": f"http://{chat}/200", "RECEIVER_PORT": str(port)}

        def refuses_a_forgery():
            headers = {"webhook-id": "a", "webhook-timestamp": str(int(time.time())), "webhook-signature": "v1,AAAA"}
            with suppress(httpx.ConnectError):
                return httpx.post(url, json={"type": "game.finished"}, headers=headers).status_code == 401

        with subprocess.Popen([sys.executable, "-c", RECEIVER], env=os.environ | settings) as receiver:
            try:
                eventually(refuses_a_forgery)
                with (
                    LocalServer("--webhook-url", url, "--webhook-secret", secret) as server,
                    player(server, "Zoë") as zoe,
                ):
                    game = zoe.post("/v1/games", json={"kind": "2048"}).json()
                    zoe.post(f"/v1/games/{game['id']}/resign").raise_for_status()
                    assert json.loads(posted.get(timeout=30)[2]) == {"text": "Zoë finished a game of 2048."}
            finally:
                receiver.kill()


@pytest.fixture
def push_service(tmp_path, monkeypatch):
    """A stand-in behind TLS, whose certificate is the only one that a server trusts."""
    key, now, day = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    name = x509.Name.from_rfc4514_string("CN=push service")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, SHA256())
    )
    (tmp_path / "cert.pem").write_bytes(certificate.public_bytes(Encoding.PEM))
    (tmp_path / "key.pem").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with stand_in(tls) as running:
        yield running


class Browser:
    def __init__(self, http, endpoint):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": point, "auth": self.auth}
        keys = {name: base64.urlsafe_b64encode(value).decode().rstrip("=") for name, value in keys.items()}
        http.put(PUSH, json={"endpoint": endpoint, "keys": keys}).raise_for_status()

    def read(self, body):
        return json.loads(http_ece.decrypt(body, private_key=self.key, auth_secret=self.auth))


@pytest.fixture
def table(push_service, admin):
    """A server that may use the push service, a table that waits there, its host, and another player."""
    flags = "--push-hosts", push_service[0], "--notice-after", "1s", "--admin-token", admin
    with LocalServer(*flags) as server, player(server, "ada") as ada, player(server, "grace") as grace:
        rules = (ROOT / "tests/browser/games/race.js").read_bytes()
        ada.put("/v1/admin/kinds/race", content=rules, headers={"Authorization": f"Bearer {admin}"}).raise_for_status()
        game = ada.post("/v1/games", json={"kind": "race", "options": {"turn_seconds": 900}}).json()
        yield server, game["id"], ada, grace


def test_a_push_service_checks_and_a_browser_decrypts_a_start_a_turn_and_an_end(push_service, table):
    (host, received), (server, game, ada, grace) = push_service, table
    browser, public_key = Browser(ada, f"https://{host}/201"), ada.get(PUSH).json()["public_key"]
    signer = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), base64.urlsafe_b64decode(public_key + "="))

    def next_message():
        _, headers, body = received.get(timeout=30)
        token, key = re.fullmatch(r"vapid t=(\S+), k=(\S+)", headers["Authorization"]).groups()
        claims = jwt.decode(token, signer, ["ES256"], audience=f"https://{host}")
        assert (key, claims["sub"], headers["Content-Encoding"]) == (public_key, server.url, "aes128gcm")
        assert claims["exp"] < time.time() + 86_400
        assert int(headers["TTL"]) > 0
        assert re.fullmatch(r"[\w-]{1,32}", headers["Topic"])
        return browser.read(body)

    about = {"game": game, "kind": "race", "title": "Race"}
    deadline = grace.post(f"/v1/games/{game}/join").json()["turn_deadline"]
    assert sorted([next_message(), next_message()], key=lambda message: message["type"]) == [
        about | {"type": "game.started", "body": "The game has begun."},
        about | {"type": "game.turn", "body": "It is your turn.", "deadline": deadline},
    ]
    grace.post(f"/v1/games/{game}/resign").raise_for_status()
    assert next_message() == about | {"type": "game.finished", "body": "The game is over."}


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_ends_when_its_service_says_so(push_service, table, status):
    _, game, ada, grace = table
    Browser(ada, f"https://{push_service[0]}/{status}")
    assert ada.get(PUSH).json()["endpoint"]
    grace.post(f"/v1/games/{game}/join").raise_for_status()
    eventually(lambda: ada.get(PUSH).json()["endpoint"] is None)


def test_a_redirect_is_not_followed_and_the_message_is_tried_again(push_service, table):
    (host, received), (_, game, ada, grace) = push_service, table
    browser = Browser(ada, f"https://{host}/307")
    grace.post(f"/v1/games/{game}/join").raise_for_status()
    requests = [received.get(timeout=30) for _ in range(4)]
    assert {path for path, _, _ in requests} == {"/307"}
    assert [browser.read(body)["type"] for _, _, body in requests].count("game.started") == 2
