"""PSI/J: a job for each half, one that fails, and one to cancel."""

import os
import sys
from datetime import timedelta
from pathlib import Path

import harness

sys.path[:0] = [folder + "/src" for folder in harness.source("psij-python")]
import psij  # noqa: E402
from psij.executors.batch.batch_scheduler_executor import BatchSchedulerExecutorConfig  # noqa: E402


def check(name):
    # It runs `bsub FILE`, as IBM LSF allows.
    os.environ["LSB_BSUB_PARSE_SCRIPT"] = "Y"
    config = BatchSchedulerExecutorConfig(
        work_directory=Path.cwd(), queue_polling_interval=1, initial_queue_polling_delay=1
    )
    executor = psij.JobExecutor.get_instance(name, config=config)

    def submit(*command):
        spec = psij.JobSpec(
            executable=command[0],
            arguments=list(command[1:]),
            directory=Path.cwd(),
            environment=harness.MODULES,
            resources=psij.ResourceSpecV1(node_count=1),
            attributes=psij.JobAttributes(duration=timedelta(minutes=5)),
        )
        job = psij.Job(spec)
        executor.submit(job)
        return job

    harness.step("compute")
    jobs = [submit(sys.executable, "-c", harness.SQUARES_OF_A_HALF, half) for half in "12"]
    failing = submit("/bin/sh", "-c", "exit 7")
    for job in jobs:
        harness.require(job.wait().state == psij.JobState.COMPLETED, f"{job.status}")
    harness.check_halves()
    harness.require(failing.wait().exit_code == 7, f"the failing job gave {failing.status}")

    harness.step("cancel")
    heartbeat = harness.Heartbeat()
    job = submit(str(heartbeat.script))
    heartbeat.await_start()
    executor.cancel(job)
    heartbeat.await_stop()
    # Its LSF parser raises a KeyError for any job that has an EXIT_REASON, as a killed one does.
    if name != "lsf":
        harness.require(job.wait().state != psij.JobState.COMPLETED, "the cancelled job succeeded")


if __name__ == "__main__":
    harness.main(check, "pbs_classic", "pbs", "lsf")
