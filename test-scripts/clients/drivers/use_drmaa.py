"""python-drmaa, with the library that `qferry env` names: a bulk job, and a job to cancel."""

import os
import sys
from pathlib import Path

import drmaa
import harness


def check(dialect):
    with drmaa.Session() as session:
        harness.require(dialect in session.drmaaImplementation, "the other library was loaded")
        harness.step("compute")
        job = session.createJobTemplate()
        job.remoteCommand = sys.executable
        job.args = ["-c", harness.SQUARES_OF_A_HALF, drmaa.JobTemplate.PARAMETRIC_INDEX]
        job.jobEnvironment = harness.MODULES
        job.workingDirectory = os.getcwd()
        job.outputPath = ":log." + drmaa.JobTemplate.PARAMETRIC_INDEX
        job.joinFiles = True
        job.nativeSpecification = "-W 5" if dialect == "lsf" else "-l walltime=00:05:00"
        ids = session.runBulkJobs(job, 1, 2, 1)
        session.synchronize(ids, drmaa.Session.TIMEOUT_WAIT_FOREVER, False)
        for each in ids:
            end = session.wait(each)
            harness.require(end.hasExited and end.exitStatus == 0, f"{each} failed: {end}")
        harness.check_halves()
        harness.require(Path("log.2").exists(), "the second job's log is missing")

        harness.step("cancel")
        heartbeat = harness.Heartbeat()
        job.remoteCommand, job.args = str(heartbeat.script), []
        running = session.runJob(job)
        heartbeat.await_start()
        harness.wait_until(
            lambda: session.jobStatus(running) == drmaa.JobState.RUNNING, "never shown as running"
        )
        session.control(running, drmaa.JobControlAction.TERMINATE)
        harness.require(session.wait(running).exitStatus != 0, "the cancelled job succeeded")
        heartbeat.await_stop()
        session.deleteJobTemplate(job)


if __name__ == "__main__":
    harness.main(check, "torque", "lsf")
