"""dask-jobqueue: a worker job computes the sum; scaling down cancels a second job."""

import os

import harness
from dask_jobqueue import LSFCluster, PBSCluster
from distributed import Client


def cluster(dialect, **options):
    options |= {
        "cores": 1,
        "memory": "1GB",
        "nanny": False,
        "queue": harness.QUEUE,
        "death_timeout": 20,
        "log_directory": os.getcwd(),
        "local_directory": os.getcwd(),
        "shared_temp_directory": os.getcwd(),
        "scheduler_options": {
            "host": "127.0.0.1",
            "dashboard": False,
            "dashboard_address": "127.0.0.1:0",
        },
        "worker_extra_args": [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ],
    }
    if dialect == "pbs":  # the default resource_spec is PBS Pro's select=
        return PBSCluster(resource_spec="nodes=1:ppn=1,mem=1gb", walltime="00:05:00", **options)
    return LSFCluster(walltime="00:05", **options)


def start_job(pool):
    """Scale to one job, and surface a refused submission, which dask only logs."""
    pool.scale(jobs=1)
    pool.sync(pool._correct_state)


def check(dialect):
    harness.step("compute")
    with cluster(dialect, job_script_prologue=[harness.EXPORT_MODULES]) as pool, Client(
        pool
    ) as client:
        start_job(pool)
        client.wait_for_workers(1, timeout=60)
        harness.check_sum(
            [client.submit(harness.squares, *half).result(30) for half in harness.HALVES]
        )

    harness.step("cancel")
    heartbeat = (
        harness.Heartbeat()
    )  # in place of the worker, which would also stop without a cancel
    with cluster(dialect, job_script_prologue=[f"exec {heartbeat.script}"]) as pool:
        start_job(pool)
        heartbeat.await_start()
        pool.scale(jobs=0)
        heartbeat.await_stop()


if __name__ == "__main__":
    harness.main(check, "pbs", "lsf")
