from typing import get_args

import numpy as np
import pytest

from engine.boundary import Painter
from engine.data import Kind
from engine.problem import Problem
from engine.setup import Setup
from tests.engine.reference import layers, run_of


def problem_of(features=None, **data):
    return Problem(Setup.model_validate({"data": data, "features": features}))


def points_of(kind, **data):
    rows = problem_of(kind=kind, samples=4000, **data).rows
    return rows.x, rows.y[:, 0]


def test_circle():
    x, y = points_of("circle")
    radius = np.hypot(*x.T)
    assert y.mean() == 0.5
    assert radius[y == 1].max() == pytest.approx(2.5, abs=0.01)
    assert [radius[y == 0].min(), radius[y == 0].max()] == pytest.approx([3.5, 5], abs=0.01)


def test_xor():
    x, y = points_of("xor")
    assert [np.abs(x).min(), np.abs(x).max()] == pytest.approx([0.3, 5.3], abs=0.01)
    assert ((x.prod(axis=1) > 0) == y).all()
    noisy_x, noisy_y = points_of("xor", noise=0.3)
    is_flipped = (noisy_x.prod(axis=1) > 0) != noisy_y
    assert is_flipped.any()
    assert np.abs(noisy_x[is_flipped]).min(axis=1).max() < 1.5


def test_gauss():
    x, y = points_of("gauss", noise=0.5)
    assert x[y == 1].mean(axis=0) == pytest.approx([2, 2], abs=0.15)
    assert x[y == 0].mean(axis=0) == pytest.approx([-2, -2], abs=0.15)
    assert x[y == 1].var(axis=0) == pytest.approx([4, 4], rel=0.1)


def test_spiral():
    x, y = points_of("spiral")
    arm = x[y == 1][1:]
    assert np.hypot(*arm[-1]) == pytest.approx(5, abs=0.01)
    assert np.unwrap(np.arctan2(*arm.T))[-1] / (2 * np.pi) == pytest.approx(1.75, abs=0.01)
    np.testing.assert_allclose(x[y == 0], -x[y == 1], atol=1e-9)


def test_regression_sets():
    x, y = points_of("plane")
    np.testing.assert_allclose(y, x.sum(axis=1) / 10)
    x, y = points_of("peaks")
    cones = {(-4, 2.5): 1, (0, 2.5): -1, (4, 2.5): 1, (-4, -2.5): -1, (0, -2.5): 1, (4, -2.5): -1}
    for centre, sign in cones.items():
        distance = np.hypot(*(x - centre).T)
        np.testing.assert_allclose(y[distance < 2], sign * (1 - distance[distance < 2] / 2))


@pytest.mark.parametrize(
    "kind", [kind for kind in get_args(Kind) if kind not in ("points", "table", "blank")]
)
def test_every_built_in_set_can_be_learned(kind):
    run = run_of(data={"kind": kind}, hidden=layers("tanh", 16, 16), learning_rate=0.005)
    before = run.measure()[0]
    assert run.advance(400)[:, 0].min() < before / 10


def test_split_is_stratified_and_keeps_a_training_row_of_each_class():
    y = ["a"] * 80 + ["b"] * 20 + ["c"]
    problem = problem_of(kind="points", x=[[n] for n in range(101)], y=y, test_share=0.9)
    assert np.bincount(problem.rows.y[problem.test_rows, 0].astype(int)).tolist() == [72, 18]
    assert sorted([*problem.train_rows, *problem.test_rows]) == list(range(101))


def test_gates_are_never_split():
    assert problem_of(kind="gate_xor", test_share=0.5).train_rows.tolist() == [0, 1, 2, 3]


def test_features():
    data = {"kind": "points", "x": [[2, 3]], "y": [0], "task": "regression"}
    names = ["sin(x2)", "x1*x2", "poly:3"]
    problem = Problem(Setup.model_validate({"data": data, "features": names, "standardize": False}))
    assert [feature.name for feature in problem.features[:4]] == ["sin(x2)", "x1*x2", "x1", "x2"]
    assert problem.inputs[0].tolist() == [np.sin(3), 6, 2, 3, 4, 9, 8, 12, 18, 27]
    assert len(problem_of(["poly:10"]).features) == 65


def test_own_data_is_scaled_by_its_training_rows_and_answered_in_its_own_units():
    areas = np.linspace(50, 250, 40)
    x, y = [[area, 0.1] for area in areas], [[3000 * area + 1e5, -area] for area in areas]
    run = run_of(data={"kind": "points", "x": x, "y": y, "task": "regression"}, hidden=[])
    inputs = run.problem.inputs[run.problem.train_rows]
    assert inputs.mean(axis=0) == pytest.approx([0, 0], abs=1e-12)
    assert inputs.std(axis=0) == pytest.approx([1, 0], abs=1e-12)
    run.advance(1000)
    assert run.network.predict(np.array([[100, 0.1]])).outputs[0] == pytest.approx(
        [4e5, -100], rel=0.01
    )


@pytest.mark.parametrize(
    ("init", "activation", "deviation"),
    [
        ("auto", "tanh", 0.1),
        ("xavier", "relu", 0.1),
        ("auto", "relu", 0.02**0.5),
        ("he", "tanh", 0.02**0.5),
        ("uniform", "tanh", 12**-0.5),
        ("zeros", "tanh", 0),
    ],
)
def test_starting_weights_have_their_schemes_spread(init, activation, deviation):
    weights = run_of(hidden=layers(activation, 100, 100), init=init).network.weights
    assert weights[1].w.std() == pytest.approx(deviation, rel=0.03)


def test_problems_share_the_points_of_a_plot_only_where_they_are_the_same():
    points = {"kind": "points", "x": [[0, 0], [1, 3], [4, 4]], "y": [0, 1, 1], "test_share": 0}
    same_bounds = points | {"x": [[0, 0], [3, 1], [4, 4]]}
    for fields in (
        {},
        {"features": ["x2", "x1"]},
        {"standardize": True},
        {"data": points},
        {"data": same_bounds},
        {"data": points, "standardize": False},
    ):
        network = run_of(**fields, hidden=[]).network
        (left, _), (_, top) = network.problem.bounds
        expected = network.predict(np.array([[left, top]])).outputs[0, 0]
        assert Painter(network).output().levels[0, 0, 0] == round(255 * expected)
