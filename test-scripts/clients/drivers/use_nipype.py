"""Nipype: a map node computes the sum, one job per half. Nipype has no cancel."""

import getpass
import inspect
import os

os.environ |= {"NIPYPE_NO_ET": "1", "NO_ET": "1"}  # no usage reporting

import harness  # noqa: E402
from nipype import Function, MapNode, Workflow, config  # noqa: E402


def check(dialect):
    os.environ["LOGNAME"] = getpass.getuser()
    config.update_config({"execution": {"check_version": "false", "poll_sleep_duration": "1"}})
    function = Function(
        ["low", "high"], ["value", "job"], function_str=inspect.getsource(harness.squares)
    )
    node = MapNode(function, iterfield=["low", "high"], name="squares")
    node.inputs.low, node.inputs.high = map(list, zip(*harness.HALVES))
    workflow = Workflow("total", base_dir=os.getcwd())
    workflow.add_nodes([node])

    harness.step("compute")
    queue = f"-q {harness.QUEUE} " if harness.QUEUE else ""
    arguments = (
        {"qsub_args": f"{queue}-l walltime=00:05:00"}
        if dialect == "pbs"
        else {"bsub_args": f"{queue}-W 5"}
    )
    (done,) = workflow.run(dialect.upper(), arguments).nodes
    harness.check_sum(list(zip(done.result.outputs.value, done.result.outputs.job)))


if __name__ == "__main__":
    harness.main(check, "pbs", "lsf")
