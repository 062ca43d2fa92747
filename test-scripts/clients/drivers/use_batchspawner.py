"""JupyterHub's batchspawner, with its default variables, which leave QFERRY_HOME out."""

import asyncio
import getpass
import sys
from unittest.mock import Mock

import harness
from jupyterhub.objects import Hub, Server

sys.path[:0] = harness.source("batchspawner")
import batchspawner  # noqa: E402


async def spawn(kind):
    heartbeat = harness.Heartbeat()
    user = Mock(url="/user/one", server=Server(), escaped_name="one")
    user.name = getpass.getuser()
    spawner = getattr(batchspawner, kind)(
        user=user,
        hub=Hub(),
        db=Mock(),
        # The hub is this account, so it needs no sudo. The notebook is a job that beats.
        exec_prefix="",
        batchspawner_singleuser_cmd=str(heartbeat.script),
        req_queue="short" if kind == "TorqueSpawner" else "normal",
        req_host="head",
        req_runtime="00:05:00",
        req_nprocs="1",
        req_memory="200mb",
    )
    spawner.mock_port = 54321
    harness.require("QFERRY_HOME" not in spawner.get_env(), "the variables are not the default")

    harness.step("start")
    host, _ = await spawner.start()
    harness.require(host.startswith("n0"), f"the job runs on {host}")
    heartbeat.await_start()
    harness.require(await spawner.poll() is None, "a running job is taken for ended")

    harness.step("stop")
    await spawner.stop()
    heartbeat.await_stop()
    harness.require(await spawner.poll() is not None, "a stopped job is taken for running")


if __name__ == "__main__":
    harness.main(lambda kind: asyncio.run(spawn(kind)), "TorqueSpawner", "LsfSpawner")
