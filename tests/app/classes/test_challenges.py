import numpy as np
import pytest

from app.classes.exams import set_exam
from engine.problem import Problem
from engine.setup import Setup
from tests.engine.reference import layers

SPIRAL = {"data": {"kind": "spiral"}}
OWN = {"data": {"kind": "points", "x": [[n % 90, 1] for n in range(120)], "y": ["a", "b"] * 60}}


@pytest.mark.parametrize("asked", [SPIRAL, {"data": {"kind": "blobs", "classes": 5}}, OWN])
def test_students_get_none_of_the_secret_points(asked):
    setup = Setup.model_validate(asked)
    given, secret = set_exam(setup, Problem(setup))
    rows = Problem(given).rows
    assert not {*map(tuple, rows.x.tolist())} & {*map(tuple, secret["x"])}
    assert sorted(set(secret["labels"])) == rows.classes
    assert secret != set_exam(setup, Problem(setup))[1]


def test_each_reader_gets_the_title_in_their_own_language(school):
    room = school.new_class()
    room.teacher.headers["Accept-Language"] = "zh"
    room.send(kind="challenge").raise_for_status()
    assert room.join("Ada").get("/me").json()["challenge"]["title"] == "95% on “Circle”"
    assert "Circle" not in room.wall()["challenge"]["title"]


def test_entries_are_scored_by_the_server_and_the_best_is_ranked(school):
    room = school.new_class()
    rules = {"goal": 0.95, "max_parameters": 30}
    room.send(kind="challenge", rules=rules).raise_for_status()
    weak, strong, idle = room.join("Weak"), room.join("Strong"), room.join("Idle")
    assert (
        idle.get("/me").json()["challenge"]["title"] == "95% on “Circle” with at most 30 parameters"
    )

    always_one = {"scene": {"setup": {"hidden": []}}, "weights": [{"w": [[0, 0]], "b": [1]}]}
    assert weak.post("/entries", json=always_one).json()["accuracy"] == pytest.approx(0.5, abs=0.01)
    assert strong.post("/entries", json=school.work({}, 200)[0]).json()["has_passed"]
    later = strong.post("/entries", json=always_one).json()
    assert (later["has_passed"], later["best"]["has_passed"], later["best"]["tries"]) == (
        False,
        True,
        2,
    )

    board = room.wall()["challenge"]["leaderboard"]
    assert [(each["name"], each["parameters"]) for each in board] == [("Strong", 25), ("Weak", 3)]
    assert [row["challenge_1_has_passed"] for row in room.results()] == ["False", "True", ""]
    room.teacher.delete("/challenge")
    assert weak.post("/entries", json=always_one).status_code == 409
    assert room.wall()["challenge"]["leaderboard"] == board


def test_knowing_the_given_points_by_heart_does_not_pass(school):
    room = school.new_class()
    random = np.random.default_rng(0)
    noise = {"x": random.normal(size=(150, 40)).tolist(), "y": [0, 1] * 75}
    room.send(
        kind="challenge", scene={"setup": {"data": {"kind": "points", "test_share": 0} | noise}}
    )
    student = room.join("Ada")
    setup = student.get("/me").json()["assignment"]["scene"]["setup"]
    assert len(setup["data"]["x"]) == 105
    work, frame = school.work(setup | {"hidden": layers("tanh", 32)}, 100)
    assert frame["metrics"]["train_accuracy"][-1] == 1
    assert student.post("/entries", json=work).json()["accuracy"] < 0.85


def test_a_tables_challenge_keeps_its_names_and_gives_away_no_id(school):
    room = school.new_class()
    names = {"columns": ["bill_length_mm", "body_mass_g"], "label": "species"}
    table = {"kind": "table", "id": "penguins"} | names
    room.send(kind="challenge", scene={"setup": {"data": table}})
    data = room.join("Ada").get("/me").json()["assignment"]["scene"]["setup"]["data"]
    assert {key: data[key] for key in ("id", *names)} == {"id": None} | names


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        (SPIRAL | {"hidden": layers("tanh", 8, 8)}, "105 parameters"),
        (SPIRAL | {"features": ["x1", "sin(x2)"]}, "features"),
        ({"data": {"kind": "gauss"}}, "other data"),
    ],
)
def test_the_server_holds_entries_to_the_rules(school, setup, expected):
    room = school.new_class()
    rules = {"max_parameters": 60, "fixed_features": True}
    room.send(kind="challenge", scene={"setup": SPIRAL}, rules=rules)
    refusal = room.join("Ada").post("/entries", json=school.work(setup, 0)[0])
    assert refusal.status_code == 422
    assert expected in refusal.json()["detail"]
    assert room.wall()["challenge"]["leaderboard"] == []


@pytest.mark.parametrize(
    ("assignment", "field"),
    [
        (
            {"kind": "challenge", "scene": {"setup": {"data": {"kind": "plane"}}}},
            "scene.setup.data",
        ),
        ({"kind": "lesson", "lesson": "../teach"}, "lesson"),
        ({"scene": {"setup": {"weights": []}}}, "scene.setup.weights"),
    ],
)
def test_what_students_could_not_use_is_not_sent(school, assignment, field):
    room = school.new_class()
    assert room.send(**assignment).json()["errors"][0]["field"] == field
    assert room.join("Ada").get("/me").json()["assignment"] is None
