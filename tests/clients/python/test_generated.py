"""Clients that the two common generators make from the OpenAPI document, with no patch and no warning."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parent.parent
TYPES = TESTS.parents[1] / "clients/js/openapi.d.ts"
NODE_TOOLS = TESTS.parent / "node_modules/.bin"


def run(*command, **environment):
    """Gives what the command prints, and fails at a warning too."""
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=300)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


def test_the_committed_types_are_current_and_play(server):
    types = run(NODE_TOOLS / "openapi-typescript", f"{server.url}/openapi.json")
    if os.environ.get("UPDATE_TYPES"):
        TYPES.write_text(types)
    is_current = types == TYPES.read_text()
    assert is_current, f"{TYPES} is out of date; run `tests/clients/run BINARY --update`"
    run(NODE_TOOLS / "tsc", "--project", TESTS / "generated")
    run("node", TESTS / "generated/build/play.js", server.url)


def test_a_generated_python_client_plays(server, tmp_path):
    # Formatting the client would only take time.
    (tmp_path / "config.yaml").write_text("post_hooks: []")
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning", "--meta", "none"]
    paths = ["--config", tmp_path / "config.yaml", "--output-path", tmp_path / "generated_client"]
    run(*generate, *paths, "--url", f"{server.url}/openapi.json")
    run(sys.executable, TESTS / "generated/play.py", server.url, PYTHONPATH=str(tmp_path))
