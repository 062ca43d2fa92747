"""FireWorks' queue adapter, which needs no database: it submits jobs and counts them."""

import os
from pathlib import Path

import harness
from fireworks.user_objects.queue_adapters.common_adapter import CommonAdapter


def check(kind):
    queue, walltime = ("short", "00:05:00") if kind == "PBS" else ("normal", "5")

    def adapter(command):
        return CommonAdapter(
            kind, rocket_launch=command, queue=queue, walltime=walltime, nnodes=1, ppnode=1
        )

    def submit(command):
        Path("job").write_text(adapter(command).get_script_str(os.getcwd()))
        harness.require(adapter(command).submit_to_queue("job"), "no job id was found")

    def count():
        return adapter("").get_njobs_in_queue()

    harness.step("count")
    harness.wait_until(lambda: count() == 0, "an idle account's jobs are not counted as 0")

    harness.step("compute")
    for half in 1, 2:
        submit(f"until [ -e {Path.cwd()}/go ]; do sleep 0.2; done; {harness.half_command(half)}")
    harness.require(count() == 2, f"counted {count()} jobs, not 2")
    Path("go").touch()
    harness.wait_until(lambda: count() == 0, "the jobs are still counted")
    harness.check_halves()


if __name__ == "__main__":
    harness.main(check, "PBS", "LoadSharingFacility")
