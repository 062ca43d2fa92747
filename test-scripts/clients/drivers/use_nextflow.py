"""Nextflow: two tasks compute the sum; a third is polled, then cancelled by ending Nextflow."""

import os
import re
import subprocess
from pathlib import Path

import harness

OPENED = """
java.lang java.io java.nio java.net java.util java.util.concurrent.locks
java.util.concurrent.atomic sun.nio.fs
"""
CONFIG = """
process {{ executor = '{dialect}'; cpus = 2; memory = {memory}; time = '5m'; queue = {queue} }}
executor {{ pollInterval = '1s'; queueStatInterval = '1s' }}
"""
COMPUTE = """
process half {
  input: tuple val(low), val(high)
  output: stdout
  shell: '''
    sum=$(seq !{low} !{high} | awk '{s += $1 * $1} END {print s}')
    echo half,$sum,${PBS_JOBID:-}${LSB_JOBID:-}${SLURM_JOB_ID:-}
  '''
}
workflow { Channel.of([1, 50], [51, 100]) | half | view }
"""
ENDLESS = """
process endless {
  script: "$launchDir/heartbeat.sh"
}
workflow { endless() }
"""


def nextflow(name, text):
    Path(f"{name}.nf").write_text(text)
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{os.environ['CLIENTS_PREFIX']}/nextflow/*"]
    java += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED.split()]
    options = ["-log", f"{name}.log", "-trace", "nextflow.executor", "-C", "nextflow.config"]
    return [*java, "nextflow.cli.Launcher", *options, "run", f"{name}.nf", "-ansi-log", "false"]


def check(dialect):
    os.environ |= {"NXF_OFFLINE": "true", "NXF_PLUGINS_DEFAULT": "false", "NXF_HOME": os.getcwd()}
    os.environ.pop("TOWER_ACCESS_TOKEN", None)  # would switch run reporting on
    # For LSF, Nextflow writes select[mem>=] in KB; Openlava reads MB, and never starts the job.
    memory = "null" if dialect == "lsf" else "'500 MB'"
    Path("nextflow.config").write_text(
        CONFIG.format(dialect=dialect, memory=memory, queue=repr(harness.QUEUE or ""))
    )

    harness.step("compute")
    done = subprocess.run(
        nextflow("compute", COMPUTE), stdout=subprocess.PIPE, text=True, timeout=90, check=False
    )
    print(done.stdout)
    harness.require(
        done.returncode == 0, f"nextflow failed: {done.stdout.partition('Caused by:')[2]}"
    )
    harness.check_sum(re.findall(r"^half,(\d+),(.*)$", done.stdout, re.MULTILINE))

    harness.step("poll")
    heartbeat = harness.Heartbeat()
    running = subprocess.Popen(nextflow("endless", ENDLESS))
    heartbeat.await_start()

    def seen_running():
        log = Path("endless.log").read_text()
        job = re.search(r"submitted process endless > jobId: (\S+);", log)
        return job and re.search(rf"job: +{re.escape(job[1])}: RUNNING", log)

    harness.wait_until(seen_running, "never seen running", 20)

    harness.step("cancel")
    running.terminate()
    heartbeat.await_stop()


if __name__ == "__main__":
    harness.main(check, "pbs", "lsf")
