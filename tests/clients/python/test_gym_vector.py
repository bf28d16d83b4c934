"""The vector environment, held against Gymnasium's own."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

GAMES = {"2048": {"width": 2, "height": 2}, "Sokoban": {"levels": [1, 2]}, "Dunslip": {"levels": [1, 15, 19]}}
each_game = pytest.mark.parametrize("name", GAMES)


@pytest.fixture
def make(server, request):
    def make_vec(name, **settings):
        envs = gymnasium.make_vec(f"turnkeep.gym:turnkeep/{name}-v0", 3, url=server.url, **GAMES[name] | settings)
        request.addfinalizer(envs.close)
        return envs

    return make_vec


@each_game
@pytest.mark.parametrize("mode", AutoresetMode)
def test_autoreset_modes_masks_and_seeds_are_as_in_gymnasiums_own(make, name, mode):
    settings = {"max_episode_steps": 8, "render_mode": "rgb_array"}
    together = make(name, autoreset_mode=mode.value, **settings)
    apart = make(name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **settings)

    def reset(seed, mask):
        results = [envs.reset(seed=seed, options={"reset_mask": np.array(mask)}) for envs in (together, apart)]
        assert data_equivalence(*results, exact=True)

    assert together.metadata == apart.metadata
    reset(5, [True, True, True])
    reset([1, 2, None], [False, True, True])
    assert together.np_random_seed == apart.np_random_seed == (5, 2, 7)
    together.action_space.seed(0)
    endings = 0
    for step in range(30):
        actions = together.action_space.sample()
        results = together.step(actions)
        assert data_equivalence(results, apart.step(actions), exact=True)
        ended = results[2] | results[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            with pytest.raises(ResetNeeded, match="reset_mask"):
                together.step(actions)
            reset(None, ended)
        if step == 7:
            reset(None, [True, False, False])
    assert endings >= 6
    np.testing.assert_equal(together.action_masks(), apart.call("action_masks"))
    np.testing.assert_equal(together.render(), apart.render())
    assert [each.random() for each in together.np_random] == [each.random() for each in apart.np_random]


@each_game
def test_a_limit_of_minus_one_is_none(make, name):
    envs = make(name, max_episode_steps=-1, **({} if name == "2048" else {"levels": [1]}))
    envs.reset(options={"seed": 1})
    games = envs.game_ids
    illegal = envs.action_masks().argmin(axis=1)
    assert not any(envs.step(illegal)[3].any() for _ in range(201))
    assert envs.game_ids == games


def test_numpys_numbers_are_taken_as_pythons(make):
    envs = make("2048", width=np.int64(3), four_chance=np.uint8(50), max_episode_steps=np.int64(1))
    for seed in (np.int64(4), np.arange(4, 7)):
        assert envs.reset(seed=seed)[0].shape == (3, 2, 3)
        assert envs.np_random_seed == (4, 5, 6)
    assert envs.step(np.zeros(3, int))[3].all()
    assert make("2048", board=np.array([[2, 0], [0, 4]])).reset()[0].tolist() == [[[1, 0], [0, 2]]] * 3
    for name in ("Sokoban", "Dunslip"):
        envs = make(name, levels=np.arange(1, 4))
        envs.reset(options={"level": np.int64(2), "seed": np.int64(1)})
        assert envs.client.game(envs.game_ids[2])["options"]["level"] == f"{name.lower()}-starter/2"


def test_a_wrong_limit_mode_or_mask_is_named(make):
    for settings in [{"max_episode_steps": -2}, {"autoreset_mode": "Never"}, {"render_mode": "human"}]:
        with pytest.raises(ValueError, match=str(*settings.values())):
            make("2048", **settings)
    envs = make("2048")
    for mask in [[True], [1, 0, 0], [False] * 3]:
        with pytest.raises(ValueError, match="reset_mask must be 3 booleans"):
            envs.reset(options={"reset_mask": np.array(mask)})
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False, False])})
    with pytest.raises(ValueError, match="no option level, only seed"):
        envs.reset(options={"level": 1})
