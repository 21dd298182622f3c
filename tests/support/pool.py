"""Stand-ins for a lane of the process pool, so that what a test sees never depends on how quick a process is."""

import pickle
from concurrent.futures import Future


class InlineLane:
    """Does each job at once, in the test's own process."""

    def submit(self, job):
        future = Future()
        finish(job, future)
        return future

    def close(self):
        pass


class HeldLane(InlineLane):
    """Keeps each job, as if a worker were busy with it, until the test calls `finish` or `fail`."""

    def __init__(self):
        self.jobs = []

    def submit(self, job):
        self.jobs.append((job, future := Future()))
        future.set_running_or_notify_cancel()
        return future

    def finish(self, number=-1):
        finish(*self.jobs[number])

    def fail(self, number=-1):
        self.jobs[number][1].set_exception(TimeoutError())


def finish(job, future):
    try:
        future.set_result(pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))())))
    except Exception as error:
        future.set_exception(error)
