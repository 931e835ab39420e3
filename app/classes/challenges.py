"""Judging entries to a challenge, and ranking them. These calls block."""

import time
from collections.abc import Sequence

import numpy as np
from fastapi import HTTPException
from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from app.classes import rooms, roster
from app.classes.bodies import Work
from app.classes.models import Challenge, Classroom, Entry
from app.frames import Json
from app.i18n import gettext
from app.services import Services
from engine.errors import InputError
from engine.network import Network
from engine.setup import Setup

# Each score tells a little about the secret points.
MOST_TRIES = 100


def describe(challenge: Challenge) -> Json:
    if challenge.max_parameters:
        title = gettext("%(goal)g%% on “%(data)s” with at most %(count)d parameters")
    else:
        title = gettext("%(goal)g%% on “%(data)s”")
    goal, count = 100 * challenge.goal, challenge.max_parameters
    return {
        "number": challenge.number,
        "title": title % {"goal": goal, "data": gettext(challenge.data_name), "count": count},
        "goal": challenge.goal,
        "max_parameters": challenge.max_parameters,
        "fixed_features": challenge.fixed_features,
    }


def of_class(session: Session, code: str) -> Sequence[Challenge]:
    return session.scalars(select(Challenge).filter_by(code=code).order_by(Challenge.number)).all()


def leaderboard(session: Session, challenge: Challenge) -> dict[int, Json]:
    """By student, the best first: by accuracy, then by the fewest parameters, then the earliest."""
    entries = select(Entry).filter_by(code=challenge.code, challenge=challenge.number)
    ranked = entries.order_by(Entry.accuracy.desc(), Entry.parameters, Entry.made_at)
    return {
        entry.student: {
            "rank": rank,
            "accuracy": entry.accuracy,
            "parameters": entry.parameters,
            "has_passed": entry.accuracy >= challenge.goal,
            "tries": entry.tries,
        }
        for rank, entry in enumerate(session.scalars(ranked), start=1)
    }


def enter(services: Services, code: str, visitor: str, work: Work) -> Json:
    """Score the network, keep it if it is the student's best, and say how it did."""
    with services.database.read() as session:
        roster.member(session, code, visitor)
        number = select(Classroom.open_challenge).filter_by(code=code).scalar_subquery()
        challenge = session.scalar(
            select(Challenge).filter_by(code=code, number=number).options(undefer("*"))
        )
    if challenge is None:
        raise _none_open()
    network = _checked_network(services, challenge, work)
    accuracy, parameters = _accuracy(network, challenge.secret_rows), network.parameter_count
    with rooms.changing(services.database, code) as (session, room):
        if room.open_challenge != challenge.number:
            raise _none_open()
        student = roster.member(session, code, visitor).number
        _keep_best(_entry(session, challenge, student), accuracy, parameters)
        best = leaderboard(session, challenge)[student]
    has_passed = accuracy >= challenge.goal
    return {"accuracy": accuracy, "parameters": parameters, "has_passed": has_passed, "best": best}


def _none_open() -> HTTPException:
    return HTTPException(409, gettext("No challenge is open."))


def _checked_network(services: Services, challenge: Challenge, work: Work) -> Network:
    asked = Setup.model_validate(challenge.setup)
    if work.setup.data != asked.data:
        raise InputError(
            "", "This network is for other data. “From the teacher” opens the challenge."
        )
    problem = work.scene.problem(services.problems)
    if challenge.fixed_features and problem.features != services.problems.get(asked).features:
        raise InputError("", "This challenge must be met with the features that it came with.")
    network = Network(work.setup, problem)
    if challenge.max_parameters and network.parameter_count > challenge.max_parameters:
        raise InputError(
            "",
            "This network has %(count)d parameters, and the challenge allows %(most)d.",
            count=network.parameter_count,
            most=challenge.max_parameters,
        )
    return network


def _accuracy(network: Network, secret_rows: Json) -> float:
    answers = network.predict(np.array(secret_rows["x"], np.float64)).labels or []
    right = sum(ours == theirs for ours, theirs in zip(answers, secret_rows["labels"], strict=True))
    return float(right / len(answers))


def _entry(session: Session, challenge: Challenge, student: int) -> Entry:
    key = {"code": challenge.code, "challenge": challenge.number, "student": student}
    if (entry := session.get(Entry, key)) is None:
        session.add(entry := Entry(**key, tries=0))
    return entry


def _keep_best(entry: Entry, accuracy: float, parameters: int) -> None:
    if entry.tries >= MOST_TRIES:
        used = gettext("You have used all %(count)d tries at this challenge.")
        raise HTTPException(409, used % {"count": MOST_TRIES})
    if not entry.tries or (accuracy, -parameters) > (entry.accuracy, -entry.parameters):
        entry.accuracy, entry.parameters, entry.made_at = accuracy, parameters, time.time()
    entry.tries += 1
