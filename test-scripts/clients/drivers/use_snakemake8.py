"""Snakemake 8 with its LSF executor: a job for each half."""

import os
import subprocess
import sys
from pathlib import Path

import harness

SOURCES = harness.source(
    "snakemake",
    "snakemake-executor-plugin-lsf",
    "snakemake-executor-plugin-lsf-jobstep",
    "snakemake-interface-common",
    "snakemake-interface-executor-plugins",
    "snakemake-interface-report-plugins",
    "snakemake-interface-storage-plugins",
)


def check(_):
    harness.step("compute")
    Path("Snakefile").write_text(
        'rule all:\n    input: "half.1", "half.2"\n'
        'rule half:\n    output: "half.{n}"\n    resources: runtime=5, mem_mb=200\n'
        f"    shell: {harness.half_command('{wildcards.n}')!r}\n"
    )
    environment = os.environ | {"PYTHONPATH": ":".join(SOURCES), "XDG_CACHE_HOME": os.getcwd()}
    options = ["--executor", "lsf", "--jobs", "2"]
    subprocess.run([sys.executable, "-m", "snakemake", *options], env=environment, check=True)
    harness.check_halves()


if __name__ == "__main__":
    harness.main(check, "lsf")
