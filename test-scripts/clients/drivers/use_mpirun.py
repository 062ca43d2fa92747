"""Open MPI and MPICH: a bare mpirun and the old host-file idiom each fill a three-slot job."""

import os
import subprocess
from pathlib import Path

import harness

LAUNCHERS = {
    "openmpi": (
        "mpirun.openmpi --allow-run-as-root --bind-to none --mca oob_tcp_if_include lo",
        "OMPI_COMM_WORLD_RANK",
    ),
    "mpich": ("mpiexec.hydra -iface lo", "PMI_RANK"),
}
DIALECTS = {
    "pbs": ("#PBS -l nodes=1:ppn=3,walltime=00:05:00\n#PBS -j oe", "cat $PBS_NODEFILE </dev/null"),
    "lsf": (
        '#BSUB -n 3\n#BSUB -R "span[hosts=1]"\n#BSUB -W 5\n#BSUB -o job.out',
        "printf '%s\\n' $LSB_HOSTS",
    ),
}
SCRIPT = """#!/bin/bash
{directives}
cd {work}
timeout 30 {mpirun} printenv {rank} >bare
{hosts} >hosts
timeout 30 {mpirun} -np $(grep -c . hosts) -machinefile hosts printenv {rank} >hostfile
touch ended
"""


def check(variant):
    library, dialect = variant.split("-")
    (mpirun, rank), (directives, hosts) = LAUNCHERS[library], DIALECTS[dialect]
    script = SCRIPT.format(
        directives=directives, work=os.getcwd(), mpirun=mpirun, rank=rank, hosts=hosts
    )
    Path("job.sh").write_text(script)

    harness.step("submit")
    queue = f" -q {harness.QUEUE}" if harness.QUEUE else ""
    submit = f"qsub{queue} job.sh" if dialect == "pbs" else f"bsub{queue} <job.sh"
    harness.require(subprocess.call(submit, shell=True) == 0, "the submission was refused")
    harness.wait_until(Path("ended").exists, "the job never ended", 90)
    for output, unit in (("bare", "ranks"), ("hosts", "slots listed"), ("hostfile", "ranks")):
        harness.step(output)
        count = len(Path(output).read_text().split())
        harness.require(count == 3, f"{count} {unit}, not 3")


if __name__ == "__main__":
    harness.main(check, *(f"{library}-{dialect}" for library in LAUNCHERS for dialect in DIALECTS))
