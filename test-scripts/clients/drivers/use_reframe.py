"""ReFrame: a test for each half."""

import os
import sys
from pathlib import Path

import harness

sys.path[:0] = harness.source("reframe")
# No conda package has ClusterShell, so it is Debian's.
sys.path.append("/usr/lib/python3/dist-packages")

CHECKS = """
import reframe
import reframe.utility.sanity as sanity
from reframe.core.builtins import parameter, run_after


@reframe.simple_test
class Half(reframe.RunOnlyRegressionTest):
    half = parameter([1, 2])
    valid_systems = valid_prog_environs = ["*"]
    time_limit = "5m"
    num_tasks_per_node = 1

    @run_after("init")
    def choose(self):
        self.executable = {commands!r}[self.half - 1] + "; echo ended"
        self.sanity_patterns = sanity.assert_found("ended", "rfm_job.out")
"""


def check(scheduler):
    from reframe.frontend import cli

    partition = {"name": "batch", "scheduler": scheduler, "launcher": "local"}
    partition["environs"] = ["builtin"]
    system = {"name": "site", "hostnames": [".*"], "partitions": [partition]}
    Path("settings.py").write_text(f"site_configuration = {dict(systems=[system])!r}")
    commands = [harness.half_command(half) for half in (1, 2)]
    Path("checks.py").write_text(CHECKS.format(commands=commands))
    os.environ["HOME"] = os.getcwd()

    harness.step("compute")
    sys.argv = ["reframe", "-C", "settings.py", "-c", "checks.py", "--run"]
    try:
        cli.main()
    except SystemExit as end:
        harness.require(not end.code, f"reframe exited with {end.code}")
    harness.check_halves()


if __name__ == "__main__":
    harness.main(check, "torque", "lsf")
