"""The examples in the library's README and in docs/bots.md, as a reader would run them."""

import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import turnkeep

ROOT = Path(__file__).parents[3]


def examples(page):
    return re.findall(r"```py(?:thon)?\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def start(source, *arguments):
    return subprocess.Popen([sys.executable, "-c", source, *arguments], stdout=subprocess.PIPE, text=True)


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
    bots = [start(examples("docs/bots.md")[0], server.url, "blue") for _ in range(2)]
    assert sorted(output_of(bot)[:19] for bot in bots) == ["finished: my seat 0", "finished: my seat 1"]


def test_the_agent_learns():
    first, last = map(int, re.findall(r"(\d+)%", output_of(start(examples("docs/bots.md")[1], "100"))))
    assert last > first + 20
