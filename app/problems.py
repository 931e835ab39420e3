"""Prepared datasets, shared between requests: a class mostly works on the same few."""

import hashlib
import threading

from cachetools import LRUCache

from app.db.database import Database
from app.tables.store import Tables
from engine.data import Data
from engine.problem import Problem
from engine.setup import Setup

_CAPACITY_BYTES = 128 * 2**20
# Enough for a seed each in a lecture hall. Thousands of small ones would only fragment memory.
_MOST_PROBLEMS = 300
_MOST_QUICK_SAMPLES = 2000


def is_quick_to_prepare(data: Data) -> bool:
    """Whether `Problems.get` needs no database, and at most a few milliseconds."""
    return not (data.is_own or data.has_drawing) and data.samples <= _MOST_QUICK_SAMPLES


def _bytes_held(problem: Problem) -> int:
    rows, columns = len(problem.rows.x), len(problem.rows.column_names)
    size = 8 * rows * (columns + len(problem.features) + 2 * problem.outputs + 4)
    return max(size, _CAPACITY_BYTES // _MOST_PROBLEMS)


class Problems:
    def __init__(self, database: Database) -> None:
        self._tables = Tables(database)
        self._recent = LRUCache[bytes, Problem](_CAPACITY_BYTES, _bytes_held)
        self._lock = threading.Lock()

    def get(self, setup: Setup) -> Problem:
        """May take a while for a large dataset, so call it from a thread.

        For a table, this also settles `setup.data.task` if it was left out.
        """
        data = setup.data
        if data.kind == "table":
            # Asked every time, since another process may have deleted the table.
            data.settle_task(self._tables.usual_task(data))
            setup.check_output_suits_the_task()
        key = hashlib.sha256(setup.model_dump_json(include=set(Problem.FIELDS)).encode()).digest()
        with self._lock:
            problem = self._recent.get(key)
        if problem is None:
            problem = Problem(setup, self._tables.rows(data) if data.kind == "table" else None)
            if _bytes_held(problem) <= _CAPACITY_BYTES:
                with self._lock:
                    self._recent[key] = problem
        return problem
