"""Parsl: a pilot job computes the sum; the provider then polls and cancels a second job."""

import os
import sys

import harness
import parsl
from parsl.executors import HighThroughputExecutor
from parsl.jobs.states import JobState
from parsl.launchers import SimpleLauncher
from parsl.providers import LSFProvider, TorqueProvider

TOOLS = os.path.dirname(sys.executable)


def provider(dialect):
    options = {
        "queue": harness.QUEUE,
        "walltime": "00:05:00",
        "launcher": SimpleLauncher(),
        "worker_init": f'export PATH="$PATH:{TOOLS}"; {harness.EXPORT_MODULES}',
    }
    if dialect == "torque":
        return TorqueProvider(**options)
    return LSFProvider(
        bsub_redirection=True,
        request_by_nodes=False,
        cores_per_block=1,
        cores_per_node=1,
        **options,
    )


def check(dialect):
    os.environ["PATH"] += os.pathsep + TOOLS
    harness.step("compute")
    executor = HighThroughputExecutor(
        # Without an address, Parsl asks an outside service for this machine's.
        address="127.0.0.1",
        max_workers_per_node=1,
        heartbeat_period=5,
        heartbeat_threshold=30,
        provider=provider(dialect),
    )
    with parsl.load(parsl.Config(executors=[executor], usage_tracking=0)):
        futures = [parsl.python_app(harness.squares)(*half) for half in harness.HALVES]
        harness.check_sum([future.result(60) for future in futures])

    harness.step("poll")
    heartbeat = harness.Heartbeat()
    site = provider(dialect)
    site.script_dir = os.getcwd()
    job = site.submit(str(heartbeat.script), 1)
    harness.require(job, "the submission was refused")
    heartbeat.await_start()
    harness.wait_until(
        lambda: site.status([job])[0].state == JobState.RUNNING, "never seen running", 20
    )

    harness.step("cancel")
    harness.require(site.cancel([job]) == [True], "the cancel command failed")
    heartbeat.await_stop()
    harness.wait_until(lambda: site.status([job])[0].terminal, "never seen ended", 20)


if __name__ == "__main__":
    harness.main(check, "torque", "lsf")
