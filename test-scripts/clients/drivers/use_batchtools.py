"""R batchtools: runs use_batchtools.R, which does the work."""

import subprocess
from pathlib import Path

import harness


def check(dialect):
    heartbeat = harness.Heartbeat()

    def r(phase):
        harness.step(phase)
        script = Path(__file__).with_suffix(".R")
        command = [
            "/usr/bin/Rscript",
            script,
            dialect,
            phase,
            harness.QUEUE or "",
            heartbeat.script,
        ]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        harness.require(done.returncode == 0, done.stdout)
        return done.stdout

    harness.check_sum([line.split("\t") for line in r("compute").splitlines()])
    r("submit")
    heartbeat.await_start()
    r("poll")
    r("cancel")
    heartbeat.await_stop()


if __name__ == "__main__":
    harness.main(check, "torque", "openlava", "lsf")
