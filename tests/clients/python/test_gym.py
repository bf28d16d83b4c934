"""The Gymnasium environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from turnkeep import Client, TurnkeepError
from turnkeep.gym import ACTIONS, picture

UP, RIGHT, DOWN, LEFT = map(ACTIONS.index, ["up", "right", "down", "left"])

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("name", ["2048", "Sokoban", "Dunslip"])
def test_gymnasiums_own_check_passes_on_a_server_of_its_own(name):
    with gymnasium.make(f"turnkeep/{name}-v0", render_mode="ansi") as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("name", ["2048", "Sokoban", "Dunslip"])
def test_it_has_what_stable_baselines_asks_for(server, name):
    with gymnasium.make(f"turnkeep/{name}-v0", url=server.url, render_mode="rgb_array") as env:
        observation, info = env.reset(options={"seed": 1})
        masks, before = env.get_wrapper_attr("action_masks")(), env.render()
        assert (masks.dtype, masks.tolist()) == (bool, info["action_mask"].tolist())
        assert (before.dtype, before.shape) == (np.uint8, (*np.multiply(observation.shape[-2:], 48), 3))
        changed = (env.step(masks.argmax())[0] != observation).reshape(-1, *observation.shape[-2:]).any(axis=0)
        repainted = (env.render() != before).reshape(len(changed), 48, -1, 48 * 3).any(axis=(1, 3))
        assert changed.any()
        assert repainted.tolist() == changed.tolist()


def test_every_tile_has_a_numeral_of_its_own():
    assert len({picture.numeral(2**exponent).tobytes() for exponent in range(1, 64)}) == 63


@pytest.mark.parametrize("name", ["2048", "Sokoban", "Dunslip"])
@pytest.mark.parametrize("seed", [0, np.int64(1), "a word"])
def test_the_option_seed_gives_the_game_that_the_api_gives(server, direct, name, seed):
    expected = direct.create_game(name.lower(), seed=seed if isinstance(seed, str) else int(seed))
    with gymnasium.make(f"turnkeep/{name}-v0", url=server.url) as env:
        env.reset(seed=9, options={"seed": seed})
        games = [env.unwrapped.game_id]
    envs = gymnasium.make_vec(f"turnkeep/{name}-v0", 2, url=server.url)
    envs.reset(options={"seed": seed})
    games += envs.game_ids
    envs.close()
    for game in map(direct.game, games):
        assert all(game[field] == expected[field] for field in ("seed", "options", "state"))


def test_2048_shows_exponents_and_rewards_points(server):
    board = [[2, 2, 2**40], [0, 0, 0]]
    with gymnasium.make("turnkeep/2048-v0", url=server.url, board=board, render_mode="ansi") as env:
        observation, info = env.reset(seed=1)
        assert (observation.tolist(), info["action_mask"].tolist()) == ([[1, 1, 40], [0, 0, 0]], [0, 1, 1, 1])
        assert data_equivalence(env.step(UP), (observation, 0.0, False, False, info))
        observation, reward, *_ = env.step(LEFT)
        assert (observation[0, :2].tolist(), reward) == ([2, 40], 4)
        assert str(2**40) in env.render()
        with pytest.raises(ValueError, match="from 0 to 3"):
            env.step(-1)


def test_sokoban_plays_a_file_in_boxobans_format(server, tmp_path):
    file = tmp_path / "000.txt"
    file.write_text("; 0\n#####\n#@$.#\n#####\n\n; 1\n######\n#  ###\n#@$ .#\n######\n\n; 2\n####\n#@$#\n####\n")
    with gymnasium.make("turnkeep/Sokoban-v0", url=server.url, level_file=file) as env:
        observation, _ = env.reset(options={"level": 1})
        assert observation.tolist() == [[1] * 6, [1, 4, 3, 2, 1, 1], [1] * 6, [1] * 6]
        assert env.step(LEFT)[1:4] == (-0.1, False, False)
        observation, *ending, _ = env.step(RIGHT)
        assert (observation[1].tolist(), ending) == ([1, 0, 4, 5, 1, 1], [10.9, True, False])
        assert len({env.reset(seed=seed)[0].tobytes() for seed in range(8)}) == 2
        with pytest.raises(ValueError, match="level 3 is not among"):
            env.reset(options={"level": 3})


def test_dunslip_shows_its_map_and_ends_at_a_fall(server, tmp_path):
    (tmp_path / "levels.json").write_text("""[{"width": 3, "height": 2, "player": [0, 0], "exit": [2, 1],
        "walls": [{"at": [0, 1], "side": "up"}], "treasures": [[2, 0]], "goblins": [[0, 1]], "pits": [[1, 1]],
        "exit_opens": "treasures"}]""")
    with gymnasium.make("turnkeep/Dunslip-v0", url=server.url, level_file=tmp_path / "levels.json") as env:
        planes, _ = env.reset()
        squares = [np.flatnonzero(plane).tolist() for plane in planes]
        assert squares == [[0], [5], [], [2], [3], [4], [2, 5], [0, 3, 4, 5]]
        planes, reward, *_ = env.step(RIGHT)
        assert ([np.flatnonzero(plane).tolist() for plane in planes[:4]], reward) == ([[1], [], [5], []], 0.9)
        assert env.step(DOWN)[1:3] == (-10.1, True)


@pytest.mark.parametrize(
    ("name", "settings"),
    [("2048", {"width": 2, "height": 2}), ("Sokoban", {"levels": [1, 2]}), ("Dunslip", {"levels": [1, 15, 19]})],
)
def test_the_vector_environment_gives_what_single_ones_do_through_faults(server, proxy_url, fail, name, settings):
    settings = {"id": f"turnkeep/{name}-v0", "num_envs": 3, "max_episode_steps": 20, **settings}
    together = gymnasium.make_vec(url=proxy_url, **settings)
    apart = gymnasium.make_vec(url=server.url, vectorization_mode="sync", **settings)
    together.client.first_delay = 0.001
    assert data_equivalence(together.reset(seed=5), apart.reset(seed=5), exact=True)
    fail(*({"on": on, "does": "drop the answer", "times": 2} for on in ("POST .*/v1/moves", "POST .*/v1/games$")))
    together.action_space.seed(0)
    endings = 0
    for _ in range(45):
        actions = together.action_space.sample()
        results = together.step(actions)
        np.testing.assert_equal(results, apart.step(actions))
        assert results[0] in together.observation_space
        endings += np.count_nonzero(results[2] | results[3])
    assert endings >= 6
    together.close()
    apart.close()


def test_a_vector_step_that_fails_asks_for_a_reset(server):
    envs = gymnasium.make_vec("turnkeep/2048-v0", 2, url=server.url, board=[[2, 0], [0, 0]], render_mode="ansi")
    envs.reset()
    with pytest.raises(ValueError, match="shape"):
        envs.step([RIGHT])
    envs.client.resign({"id": envs.game_ids[1], "version": 0})
    with pytest.raises(TurnkeepError, match="version_conflict"):
        envs.step([RIGHT, RIGHT])
    with pytest.raises(ResetNeeded):
        envs.step([RIGHT, RIGHT])
    envs.reset()
    assert envs.step([RIGHT, RIGHT])[0][:, 0, 1].tolist() == [1, 1]
    assert len(envs.render()) == 2
    envs.close()


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("2048", {"widht": 5}, "widht"),
        ("Sokoban", {"pack": "missing"}, "not_found"),
        ("Sokoban", {"pack": "dunslip-starter"}, "holds levels of dunslip"),
        ("Sokoban", {"levels": [0]}, "no playable level 0"),
    ],
)
def test_a_wrong_setting_is_named(server, name, settings, message):
    with pytest.raises((TurnkeepError, ValueError), match=message):
        gymnasium.make(f"turnkeep/{name}-v0", url=server.url, **settings)


@pytest.mark.parametrize("count", [None, 2])
def test_an_episode_that_is_cut_short_is_resigned_and_so_exported(server, count):
    settings = {"url": server.url, "max_episode_steps": 1}
    name = "turnkeep/Sokoban-v0"
    env = gymnasium.make_vec(name, count, **settings) if count else gymnasium.make(name, **settings)
    player = env.unwrapped.client.player()["id"]
    env.reset()
    for _ in range(2):
        env.step([UP] * count if count else UP)
    env.reset()
    env.close()
    with Client(server.url) as client:
        outcomes = [game["result"]["outcome"] for game in client.export_games(player=player, status="all")]
    assert outcomes == ["resigned"] * (6 if count else 2)
