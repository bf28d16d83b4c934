"""The examples in the library's README and in docs/bots.md, as a reader would run them."""

import json
import os
import re
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import distribution
from pathlib import Path
from threading import Thread

import pytest
import turnkeep

ROOT = Path(__file__).parents[3]


def examples(page):
    return re.findall(r"```py(?:thon)?\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def program(name):
    """The example of docs/bots.md whose first line names it."""
    [source] = [source for source in examples("docs/bots.md") if source.startswith(f"# {name} ")]
    return source


def start(source, *arguments, **variables):
    command = [sys.executable, "-c", source, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables)


def output_of(process):
    printed, _ = process.communicate(timeout=300)
    assert process.returncode == 0
    return printed


def test_the_library_under_test_is_an_installed_one():
    folder = Path(turnkeep.__file__).parent
    assert not folder.is_relative_to(ROOT)
    assert (folder / "py.typed").exists()


def test_the_package_has_the_licence_and_a_readme_whose_links_work_on_a_registry():
    package = distribution("turnkeep")
    assert package.read_text("licenses/LICENSE") == (ROOT / "LICENSE").read_text()
    assert re.findall(r"\]\((?!#|https:).*", package.metadata["Description"]) == []


def test_the_readme(server):
    sources = [source.replace("http://localhost:8080", server.url) for source in examples("clients/python/README.md")]
    playing, training = map(output_of, list(map(start, sources)))
    assert re.fullmatch(r"1 ada \d+\n([urdl]+\n)+game_finished\n", playing)
    assert re.search(r"\(64, \d+, \d+\)\n$", training)


def test_two_bots_play_each_other(server):
    bots = [start(program("table.py"), server.url, "blue") for _ in range(2)]
    assert sorted(output_of(bot)[:19] for bot in bots) == ["finished: my seat 0", "finished: my seat 1"]


def test_two_bots_play_three_tables_in_one_loop_each(server):
    bots = [start(program("tables.py"), server.url, "5", "red", "green", "gold") for _ in range(2)]
    assert [output_of(bot) for bot in bots] == ["finished: 3\n"] * 2


def test_the_agent_learns():
    first, last = map(int, re.findall(r"(\d+)%", output_of(start(program("train.py"), "100"))))
    assert last > first + 20


class StandIn(BaseHTTPRequestHandler):
    """A chat model that names a legal move at its second try, and never in the first position that it is shown."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], request["model"]))
        legal = re.search(r"legal moves are: (\w+)", request["messages"][-1]["content"])[1]
        is_legal = len(request["messages"]) > 2 and len(self.server.seen) > 3
        content = "\x01" * 20_000 + f"\n**MOVE: {legal if is_legal else 'z9'}**"
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in():
    with HTTPServer(("127.0.0.1", 0), StandIn) as model:
        model.seen = []
        Thread(target=model.serve_forever).start()
        yield model
        model.shutdown()


def test_a_chat_model_meets_a_students_bot_and_pandas_has_the_results(server, organiser, stand_in):
    organiser.request("PUT", "/v1/admin/kinds/reversi", (ROOT / "examples/reversi/rules.js").read_bytes())
    student, model = organiser.entrants("Student", "Model")
    league = organiser.make_contest("reversi", [student, model])
    chat = {"MODEL": "small", "OPENAI_API_KEY": "k", "OPENAI_BASE_URL": f"http://127.0.0.1:{stand_in.server_port}/v1"}
    bot = start(program("entrant.py"), server.url, league, TOKEN=student["token"])
    output_of(start(program("chat.py"), server.url, league, TOKEN=model["token"], **chat))
    assert re.fullmatch(r"rank [12] so far, with [0-4] points\n", output_of(bot))
    assert set(stand_in.seen) == {("/v1/chat/completions", "Bearer k", "small")}

    organiser.close_contest(league)
    notes = [
        json.loads(entry["note"])
        for game in organiser.export_games(contest=league)
        for entry in game["log"]
        if entry["type"] == "move" and game["players"][entry["seat"]]["name"] == "Model"
    ]
    assert [(note["tries"], note["gave_up"]) for note in notes] == [(3, True)] + [(2, False)] * (len(notes) - 1)
    assert notes[1]["answers"][0].endswith("MOVE: z9**")
    table = output_of(start(program("results.py"), server.url, league))
    assert re.search(r"\nModel +[12] +[0-4] +[\d.]+ +\[.*\] +2\.0\d+ +0\.0\d+\n", table), table
    assert re.search(r"\nStudent .* NaN +NaN\n", table), table
