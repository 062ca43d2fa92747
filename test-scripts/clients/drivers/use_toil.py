"""Toil: a workflow computes the sum; its batch system reads an exit status, polls and cancels."""

import logging
import os
import threading

import harness
from toil.common import Toil
from toil.job import Job, JobDescription

NEEDS = {"cores": 1, "memory": "1G", "disk": "10M"}


def both_halves(job):
    return [
        harness.squares(*harness.HALVES[0]),
        job.addChildFn(harness.squares, *harness.HALVES[1], **NEEDS).rv(),
    ]


class FailOnWorkerError(logging.Handler):
    """Toil waits for ever once the thread that calls the batch commands has died."""

    def emit(self, record):
        if "batch system failure" in record.getMessage():
            harness.abort(record.exc_info[1])


def options(dialect, store):
    chosen = Job.Runner.getDefaultOptions(os.path.abspath(store))
    chosen.batchSystem = dialect
    chosen.workDir = chosen.coordination_dir = os.getcwd()
    chosen.statePollingWait = 1
    chosen.retryCount = 0
    chosen.disableCaching = chosen.disableChaining = chosen.disableProgress = True
    chosen.realTimeLogging = False  # would listen on every interface
    return chosen


def issue(system, command):
    description = JobDescription(
        {**NEEDS, "preemptible": False, "accelerators": []}, "probe", command=command
    )
    return system.issueBatchJob(description)


def check(dialect):
    if harness.QUEUE:
        os.environ[f"TOIL_{dialect.upper()}_ARGS"] = f"-q {harness.QUEUE}"
    logging.getLogger("toil.batchSystems").addHandler(FailOnWorkerError())

    harness.step("compute")
    with Toil(options(dialect, "store")) as toil:
        harness.check_sum(toil.start(Job.wrapJobFn(both_halves, **NEEDS)))

    harness.step("exit status")
    system = Toil.createBatchSystem(toil.config)
    issue(system, "exit 3")
    ended = system.getUpdatedBatchJob(45)
    harness.require(
        ended and ended.exitStatus == 3, f"a job that exits with 3 was reported as {ended}"
    )

    harness.step("poll")
    heartbeat = harness.Heartbeat()
    job = issue(system, str(heartbeat.script))
    heartbeat.await_start()
    harness.wait_until(lambda: job in system.getRunningBatchJobIDs(), "never seen running", 20)

    harness.step("cancel")
    kill = threading.Thread(target=system.killBatchJobs, args=([job],))
    kill.start()
    heartbeat.await_stop()
    harness.wait_until(lambda: not kill.is_alive(), "no exit status for the cancelled job", 30)


if __name__ == "__main__":
    harness.main(check, "torque", "lsf")
