import asyncio
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from fastapi import HTTPException

from app.compute import Compute
from app.db.database import Database
from app.peers import peers
from app.playground.fairness import Fairness
from app.playground.requests import StreamRequest
from app.playground.stream import LiveStream
from app.problems import Problems
from app.settings import Settings
from tests.wire import grid_values, stream


def burn():
    until = time.thread_time() + 0.0005
    while time.thread_time() < until:
        pass


def pieces_done(lag):
    """By a visitor with ten streams and by one with a single stream, once things have settled."""
    fairness, done = Fairness(400, Compute()), Counter()

    async def stream(visitor):
        with fairness.stream_of(visitor) as share:
            while True:
                await share.turn()
                await share.run(burn, 0.0005)
                fairness.note_lag(lag)
                done[visitor] += 1
                await asyncio.sleep(0)

    async def contest():
        streams = [asyncio.create_task(stream(name)) for name in ["greedy"] * 10 + ["modest"]]
        while lag and fairness.allowance() > 0.25:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        done.clear()
        while done["modest"] < 60:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        for each in streams:
            each.cancel()

    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one
        thread.submit(asyncio.run, asyncio.wait_for(contest(), 30)).result()
    return done["greedy"] / done["modest"]


def test_visitors_get_equal_shares_only_while_frames_are_late():
    assert pieces_done(lag=0) > 8
    assert pieces_done(lag=0.1) < 2


def frames_in_an_overloaded_hall(request, problems):
    fairness, sent = Fairness(400, Compute()), []

    async def play():
        with ExitStack() as hall:
            shares = [hall.enter_context(fairness.stream_of(str(each))) for each in range(100)]
            while not fairness.is_short:
                fairness.note_lag(1)
                await asyncio.sleep(0.05)
                fairness.allowance()
            assert peers.is_short
            async for event in LiveStream(request, problems).events(shares[0]):
                fairness.note_lag(1000)
                fairness.note_lag(1000)
                sent.append(json.loads(event.partition(b"data: ")[2]))

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, asyncio.wait_for(play(), 30)).result()
    return sent[1:-1]


@pytest.mark.parametrize("sparse", [False, True])
def test_overload_thins_only_sparse_frames_and_changes_no_result(api, tmp_path, sparse):
    request = StreamRequest(epochs=60, speed=60, neurons=True, sparse=sparse)
    frames = frames_in_an_overloaded_hall(request, Problems(Database(Settings(data_dir=tmp_path))))
    _, exact, _ = stream(api, epochs=60)
    assert any("weights" not in frame for frame in frames) == sparse
    assert {frame["grid"]["width"] for frame in frames} == ({50, 100} if sparse else {100})
    losses = [loss for frame in frames for loss in frame["metrics"]["train_loss"]]
    assert losses == pytest.approx([frame["metrics"]["train_loss"][0] for frame in exact])
    for frame in frames:
        shown, true = (grid_values(each["grid"])[0] for each in (frame, exact[frame["epoch"]]))
        corners = np.ix_([0, -1], [0, -1])
        np.testing.assert_allclose(shown[corners], true[corners], atol=2.5 / 255)


def test_one_visitor_cannot_take_every_place():
    fairness = Fairness(32, Compute())
    with ExitStack() as stack:
        for _ in range(8):
            fairness.check_room("greedy")
            stack.enter_context(fairness.stream_of("greedy"))
        with pytest.raises(HTTPException, match="429"):
            fairness.check_room("greedy")
        fairness.check_room("modest")
    fairness.check_room("greedy")
