"""What the teacher sends to everyone, and what a student is told of it. These calls block."""

from fastapi import HTTPException
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app import frames
from app.classes import challenges, exams, rooms, roster
from app.classes.bodies import Assignment, check_size
from app.classes.models import Challenge, Classroom
from app.db.database import Database
from app.errors import within
from app.frames import Json
from app.i18n import ENGLISH, gettext, language, speaking
from app.lessons import catalog
from app.links.scene import Scene
from app.playground import labels
from app.services import Services
from engine.errors import InputError

MOST_CHALLENGES = 100


def send(services: Services, code: str, assignment: Assignment) -> int:
    """It replaces what was sent before, and ends an open challenge. Returns its number."""
    stored: Json = {"kind": assignment.kind}
    scene, challenge = assignment.scene, None
    if assignment.lesson is not None:
        stored["lesson"] = _known_lesson(assignment.lesson)
    else:
        with within("scene"):
            problem = scene.problem(services.problems)
        if assignment.kind == "challenge":
            # Each reader's page translates it, which works only for a name in one piece.
            with speaking(language() if scene.setup.data.has_drawing else ENGLISH):
                data_name = labels.name_of_data(scene.setup.data, problem.rows)
            setup, secret_rows = exams.set_exam(scene.setup, problem)
            lock = ["data", "features"] if assignment.rules.fixed_features else ["data"]
            scene = Scene(setup=setup, view=scene.view, lock=lock)
            challenge = Challenge(
                code=code,
                data_name=data_name,
                setup=setup.model_dump(mode="json"),
                secret_rows=secret_rows,
                **assignment.rules.model_dump(),
            )
        stored["scene"] = scene.model_dump(mode="json")
        check_size("scene", frames.encode(stored))
    with rooms.changing(services.database, code) as (session, room):
        room.assignment, room.assignment_number = stored, room.assignment_number + 1
        room.open_challenge = _add_challenge(session, challenge) if challenge else None
        return room.assignment_number


def _known_lesson(name: str) -> str:
    if name not in (lessons := catalog.lessons()):
        raise InputError("lesson", "Choose one of: %(names)s.", names=", ".join(lessons))
    return name


def _add_challenge(session: Session, challenge: Challenge) -> int:
    earlier = session.scalars(select(func.count()).where(Challenge.code == challenge.code)).one()
    if earlier >= MOST_CHALLENGES:
        full = gettext("A class can have %(count)d challenges. Make a new class for more.")
        raise HTTPException(409, full % {"count": MOST_CHALLENGES})
    challenge.number = earlier + 1
    session.add(challenge)
    return challenge.number


def end_challenge(database: Database, code: str) -> None:
    with rooms.changing(database, code) as (_, room):
        room.open_challenge = None


def for_student(database: Database, code: str, visitor: str) -> Json:
    """Of the other students it says only how many have entered the challenge."""
    with database.read() as session:
        student = roster.member(session, code, visitor)
        room = session.get_one(Classroom, code)
        standing = None
        if challenge := room.open_challenge and session.get(Challenge, (code, room.open_challenge)):
            board = challenges.leaderboard(session, challenge)
            own = {"best": board.get(student.number), "entries": len(board)}
            standing = challenges.describe(challenge) | own
        return {
            "class": room.name,
            "name": student.name,
            "number": student.number,
            "assignment": room.assignment and room.assignment | {"number": room.assignment_number},
            "challenge": standing,
        }
