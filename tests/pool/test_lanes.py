"""With real worker processes. A job that blocks on a pipe stands for one that takes long."""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.connection import wait

import pytest

from games.pool.lanes import Lane, Pool

pytestmark = pytest.mark.process


@pytest.fixture
def pool():
    yield (pool := Pool())
    pool.close()


def answer(lane, *job):
    return lane.submit(partial(*job)).result(60)


def test_no_process_starts_before_the_first_job_or_outlives_the_pool(pool):
    before = set(multiprocessing.active_children())
    pid = answer(pool.searches, os.getpid)
    assert [child.pid for child in set(multiprocessing.active_children()) - before] == [pid]
    pool.close()
    assert set(multiprocessing.active_children()) <= before


def test_background_work_has_a_low_priority_and_delays_no_search(pool):
    assert answer(pool.background, os.nice, 0) > answer(pool.searches, os.nice, 0) == os.nice(0)
    ours, theirs = multiprocessing.Pipe()
    slow = pool.background.submit(theirs.recv)
    assert (answer(pool.searches, pow, 2, 5), slow.done()) == (32, False)
    ours.send("done")
    assert slow.result(60) == "done"


def test_a_worker_that_is_killed_is_replaced_and_its_job_is_still_done(pool):
    pid = answer(pool.searches, os.getpid)
    os.kill(pid, signal.SIGSTOP)
    jobs = [pool.searches.submit(os.getpid) for _ in range(3)]
    os.kill(pid, signal.SIGKILL)
    [replacement] = {job.result(60) for job in jobs}
    assert replacement != pid


@pytest.mark.parametrize(("job", "error"), [((os._exit, 1), BrokenProcessPool), ((int, "x"), ValueError)])
def test_a_job_that_raises_or_kills_every_worker_fails_alone(pool, job, error):
    bad, good = pool.searches.submit(partial(*job)), pool.searches.submit(partial(pow, 2, 5))
    assert (type(bad.exception(60)), good.result(60)) == (error, 32)


def test_a_job_that_is_stuck_loses_its_worker(monkeypatch):
    lane = Lane("test", 0, timeout=60)
    try:
        pid = answer(lane, os.getpid)
        with monkeypatch.context() as impatient:
            impatient.setattr(lane, "_timeout", 0.05)
            assert isinstance(lane.submit(signal.pause).exception(60), TimeoutError)
        assert answer(lane, os.getpid) != pid
    finally:
        lane.close()


def test_closing_ends_a_job_that_is_under_way_and_those_that_wait(pool):
    answer(pool.background, os.getpid)
    jobs = [pool.background.submit(signal.pause) for _ in range(2)]
    pool.close()
    assert all(job.cancelled() or isinstance(job.exception(60), BrokenProcessPool) for job in jobs)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_numpy_starts_no_threads_in_a_process_of_ours():
    code = "import games.rules, numpy, os; print(len(os.listdir('/proc/self/task')))"
    plain = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    assert subprocess.check_output([sys.executable, "-c", code], env=plain, text=True) == "1\n"


def test_ctrl_c_leaves_a_worker_alone(pool):
    pid = answer(pool.searches, os.getpid)
    os.kill(pid, signal.SIGINT)
    assert answer(pool.searches, os.getpid) == pid


def test_a_worker_is_set_up_ends_when_idle_and_starts_again():
    lane = Lane("test", 0, timeout=60, set_up="gc:disable", idle_for=0.01)
    try:
        pid = answer(lane, os.getpid)
        for child in multiprocessing.active_children():
            if child.pid == pid:
                assert wait([child.sentinel], 60)
        assert answer(lane, os.getpid) != pid
        assert not answer(lane, gc.isenabled)
    finally:
        lane.close()
