"""Open OnDemand's Torque adapter. It submits with qsub, and does the rest through libtorque."""

import os
import subprocess
from pathlib import Path

import harness


def check(_):
    harness.step("adapter")
    heartbeat = harness.Heartbeat()
    libraries = [f"-I{folder}/lib" for folder in harness.source("ood_core", "ood_support")]
    commands = [harness.half_command(1), harness.half_command(2), str(heartbeat.script)]
    folders = [os.environ[name].split(":")[0] for name in ("LD_LIBRARY_PATH", "PATH")]
    program = Path(__file__).with_suffix(".rb")
    subprocess.run(["ruby", *libraries, program, *folders, *commands], check=True)
    harness.check_halves()
    heartbeat.await_stop()


if __name__ == "__main__":
    harness.main(check, "torque")
