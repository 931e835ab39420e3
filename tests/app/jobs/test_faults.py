"""Real processes are killed, frozen and cut off, and each job must still end as the stream does."""

import signal
import sqlite3
import time
from contextlib import closing, contextmanager
from subprocess import PIPE

import httpx
import psutil
import pytest

from app.children import start_module
from app.db.database import Database
from app.jobs import queue
from app.jobs.child import SLOW_DOWN
from app.settings import Settings
from tests.app.jobs.calls import (
    ENDLESS,
    events,
    finished,
    identified_events,
    submit,
    trained,
    under_way,
)
from tests.app.jobs.workers import Worker
from tests.servers import Server, until
from tests.wire import stream

# Several slices long.
LONG = {"setup": {"data": {"samples": 4000}, "hidden": [{"size": 64}] * 2}, "epochs": 360}
QUICK = {"NNPLAY_JOB_LEASE_SECONDS": "1", "NNPLAY_WEB_PROCESSES": "1", "NNPLAY_JOB_WORKERS": "1"}
QUOTAS = {
    f"NNPLAY_JOB_{scope}_{kind}": str(limit * factor)
    for kind, limit in (("QUEUE", 4), ("HOURS", 2), ("MEGABYTES", 120))
    for scope, factor in (("VISITOR", 1), ("TOTAL", 2))
}


@pytest.fixture(scope="module")
def assert_undisturbed(server):
    with httpx.Client(base_url=server.url, timeout=60) as api:
        start, frames, end = stream(api, every=120, **LONG)

    def check(api, address):
        assert finished(api, address)["weights"] == frames[-1]["weights"]
        assert [data for _, _, data in events(api, address, every=120)] == [start, *frames, end]

    return check


class Farm:
    """A server that trains nothing itself, and two workers."""

    def __init__(self, folder, postgres):
        self.postgres = postgres
        url = postgres.new_database() if postgres else ""
        settings = QUICK | QUOTAS | {"NNPLAY_DATABASE_URL": url, "NNPLAY_JOB_WORKERS": "0"}
        self.server = Server(folder, **settings).start()
        self.workers = [Worker(self.server).start() for _ in range(2)]

    @contextmanager
    def sqlite_locked(self):
        file = self.server.folder / "data/nnplay.sqlite3"
        with closing(sqlite3.connect(":memory:" if self.postgres else file, 30)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def frozen(self, worker):
        process = psutil.Process(worker.process.pid)
        with self.sqlite_locked():  # nothing can take that lock from a frozen process
            process.suspend()
            until(lambda: process.status() == psutil.STATUS_STOPPED)
        try:
            yield
        finally:
            process.resume()

    def are_workers_busy(self):
        def seconds():
            return sum(sum(psutil.Process(w.process.pid).cpu_times()[:2]) for w in self.workers)

        before = seconds()
        time.sleep(0.3)
        return seconds() - before > 0.06


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def farm(request, tmp_path_factory):
    postgres = request.getfixturevalue("postgres") if request.param == "postgresql" else None
    running = Farm(tmp_path_factory.mktemp("farm"), postgres)
    yield running
    for each in (*running.workers, running.server):
        each.stop()
    for each in (*running.workers, running.server):
        assert "Traceback" not in each.log, each.log


def own_worker(server):
    children = psutil.Process(server.process.pid).children(recursive=True)
    alive = [each for each in children if each.status() != psutil.STATUS_ZOMBIE]
    (worker,) = [each for each in alive if "app.jobs.worker" in each.cmdline()]
    return worker


def test_a_job_outlives_its_worker_and_then_the_whole_server(
    own_server, database_url, connect, assert_undisturbed
):
    server = own_server(NNPLAY_DATABASE_URL=database_url, **QUICK)
    api = connect(server)
    address = submit(api, **LONG)
    under_way(api, address)
    own_worker(server).kill()
    job = under_way(api, address, api.get(address).json()["epoch"])
    worker, just_accepted = own_worker(server), submit(api)
    worker.kill()
    server.stop(signal.SIGKILL)
    assert job["status"] == "running"
    server.start()
    assert_undisturbed(api, address)
    assert finished(api, just_accepted)["status"] == "done"


def test_a_server_replaces_its_worker_that_never_returns(own_server, connect, assert_undisturbed):
    server = own_server(**QUICK)
    api = connect(server)
    address = submit(api, **LONG)
    assert under_way(api, address)["status"] == "running"
    frozen = own_worker(server)
    frozen.suspend()
    assert_undisturbed(api, address)
    assert not frozen.is_running()


def test_a_stalled_worker_loses_its_job_and_cannot_overwrite_it(farm, connect, assert_undisturbed):
    api, (first, second) = connect(farm.server), farm.workers
    with farm.frozen(second):
        address = submit(api, **LONG)
        under_way(api, address)
    with farm.frozen(first):
        job = api.get(address).json()
        assert job["status"] == "running"
        until(lambda: api.get(address).json()["epoch"] > job["epoch"], 30)
    assert_undisturbed(api, address)
    api.delete(address)


def test_an_old_lease_writes_nothing(farm, connect):
    """A worker that wakes may notice its loss before it tries to write, so here one does try."""
    api, environment = connect(farm.server), farm.server.environment
    folder, url = environment["NNPLAY_DATA_DIR"], environment["NNPLAY_DATABASE_URL"]
    with closing(Database(Settings(data_dir=folder, database_url=url))) as database:
        leases = queue.Leases(database, seconds=0)
        with farm.frozen(farm.workers[0]), farm.frozen(farm.workers[1]):
            address = submit(api, epochs=5)
            stale = leases.claim()
        job = finished(api, address)
        assert (stale.id, job["status"]) == (job["id"], "done")
        assert not leases.save(stale, job["epoch"], {"epoch": 6}, {})
        leases.mark(stale, queue.finished("failed"))
    assert api.get(address).json() == job


def test_a_job_and_its_follower_wait_for_the_database(farm, connect, assert_undisturbed):
    api = connect(farm.server)
    address = submit(api, **LONG)
    with api.stream("GET", f"{address}/events?every=120") as follower:
        assert under_way(api, address)["status"] == "running"
        if farm.postgres:
            farm.postgres.stop()
            try:
                refusals = [api.post("/api/v1/jobs", json={}), api.get(address)]
                time.sleep(1.5)  # longer than a lease
            finally:
                farm.postgres.start()
            assert {(r.status_code, r.headers["Retry-After"]) for r in refusals} == {(503, "2")}
        else:
            with farm.sqlite_locked():
                time.sleep(1.5)
        followed = list(identified_events(follower))
    assert_undisturbed(api, address)
    assert followed == events(api, address, every=120)
    api.delete(address)


def test_cancelling_stops_the_work_within_a_second(farm, connect):
    api = connect(farm.server)
    one_long_epoch = {"data": {"samples": 100_000}, "hidden": [{"size": 128}] * 8, "batch_size": 1}
    address = submit(api, setup=one_long_epoch, epochs=1)
    until(lambda: api.get(address).json()["status"] == "running" and farm.are_workers_busy())
    job = api.post(f"{address}/cancel").json()
    time.sleep(0.7)
    assert not farm.are_workers_busy()
    assert (job["status"], api.get(address).json()) == ("cancelled", job)


@pytest.mark.parametrize(
    ("kind", "body", "too_many_runs", "words"),
    [
        ("sweeps", {"seeds": [0, 1, 2], "epochs": 10_000}, 5, "jobs"),
        ("jobs", ENDLESS | {"setup": {"data": {"samples": 90_000}, "batch_size": 5}}, 2, "hours"),
        ("sweeps", {"seeds": [0, 1], **ENDLESS}, 3, "MB"),
    ],
)
def test_quotas_refuse_clearly_and_delete_nothing(farm, connect, kind, body, too_many_runs, words):
    first, second, third = (connect(farm.server) for _ in range(3))
    with farm.frozen(farm.workers[0]), farm.frozen(farm.workers[1]):
        accepted = [submit(client, kind, **body) for client in (first, second)]
        for client, status in ((first, 429), (third, 503)):
            refusal = client.post(f"/api/v1/{kind}", json=body)
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (status, "30")
            assert words in refusal.json()["detail"]
        too_large = third.post("/api/v1/sweeps", json=body | {"seeds": list(range(too_many_runs))})
        assert (too_large.status_code, words in too_large.json()["detail"]) == (422, True)
        assert [first.delete(address).status_code for address in accepted] == [204, 204]
        first.delete(submit(first, kind, **body))


def test_only_the_operators_setting_deletes_old_jobs(farm, connect):
    api = connect(farm.server)
    old, unfinished = trained(api)[0], submit(api, **ENDLESS)
    with Worker(farm.server, NNPLAY_JOB_KEEP_DAYS="1e-9"):
        until(lambda: api.get(old).status_code == 404, 55)
    assert api.delete(unfinished).status_code == 204


def test_a_servers_own_worker_rests_when_it_is_told_to_slow_down(own_server, connect):
    server = own_server(NNPLAY_JOB_WORKERS="0")
    api, folder = connect(server), server.environment["NNPLAY_DATA_DIR"]
    with start_module("app.jobs.worker", PIPE, PIPE, NNPLAY_DATA_DIR=folder) as worker:
        worker.stdin.write(b".")
        trained(api, epochs=1)
        began = time.monotonic()
        worker.stdin.write(SLOW_DOWN)
        time.sleep(0.3)
        assert trained(api, epochs=1)[1]["status"] == "done"
        assert time.monotonic() - began > 1.4
        worker.terminate()
