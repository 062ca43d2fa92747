"""Snakemake --cluster: two jobs compute the sum; Ctrl-C cancels a third by --cluster-cancel."""

import os
import signal
import subprocess
from pathlib import Path

import harness

SNAKEFILE = """
rule half:
    output: "half_{low}_{high}.txt"
    shell:
        "echo $(seq {wildcards.low} {wildcards.high} | awk '{{s += $1 * $1}} END {{print s}}'),"
        "${{PBS_JOBID:-}}${{LSB_JOBID:-}}${{SLURM_JOB_ID:-}} > {output}"

rule endless:
    shell: "./heartbeat.sh"
"""

# Snakemake takes the first line printed as the job id, so bsub needs a filter.
BSUB_FILTER = """#!/bin/bash
set -o pipefail
bsub "$@" | sed -n 's/^Job <\\([0-9]*\\)> is submitted.*/\\1/p'
"""


def check(dialect):
    Path("Snakefile").write_text(SNAKEFILE)
    queue = f" -q {harness.QUEUE}" if harness.QUEUE else ""
    if dialect == "qsub":
        submit, cancel = (
            f"qsub{queue} -N {{rule}} -j oe -l nodes=1:ppn={{threads}},walltime=00:05:00",
            "qdel",
        )
    else:
        Path("submit").write_text(BSUB_FILTER)
        Path("submit").chmod(0o755)
        submit = (
            f"./submit{queue} -J {{rule}} -n {{threads}} -W 5 -R 'span[hosts=1]' -o {{rule}}.%J.out"
        )
        cancel = "bkill"
    command = ["/usr/bin/snakemake", "--jobs", "2", "--cluster", submit, "--cluster-cancel", cancel]
    os.environ |= {
        "CI": "true",
        "XDG_CACHE_HOME": os.getcwd(),
    }  # CI: poll every second, not every ten

    harness.step("compute")
    targets = [f"half_{low}_{high}.txt" for low, high in harness.HALVES]
    harness.require(subprocess.call([*command, *targets], timeout=80) == 0, "snakemake failed")
    harness.check_sum([Path(target).read_text().strip().split(",") for target in targets])

    harness.step("cancel")
    heartbeat = harness.Heartbeat()
    # A driver started in the background inherits an ignored SIGINT.
    snakemake = subprocess.Popen(
        [*command, "endless"], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    heartbeat.await_start()
    harness.wait_until(
        lambda: Path("log").read_text().count("with external jobid") == 3, "no job id came back"
    )
    snakemake.send_signal(signal.SIGINT)
    heartbeat.await_stop()
    harness.require(
        "calls to --cluster-cancel failed" not in Path("log").read_text(),
        f"{cancel} failed or took over 2 s",
    )


if __name__ == "__main__":
    harness.main(check, "qsub", "bsub")
