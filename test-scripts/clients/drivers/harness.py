"""What the drivers share: a scratch folder, a time limit, a sum to compute and a job to cancel."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

LIMIT = float(os.environ.get("CLIENTS_LIMIT", "150"))
QUEUE = os.environ.get("CLIENTS_QUEUE") or None

# Each driver adds up the squares of 1..100, one half per task.
HALVES = [(1, 50), (51, 100)]
TOTAL = 338350
# For a job script whose Python must find `squares`: qsub passes on no environment unless asked.
EXPORT_MODULES = f'export PYTHONPATH="{Path(__file__).resolve().parent}" PYTHONDONTWRITEBYTECODE=1'
MODULES = {"PYTHONPATH": str(Path(__file__).resolve().parent), "PYTHONDONTWRITEBYTECODE": "1"}
# For `python -c`, with 1 or 2 as its argument. It leaves the file that `check_halves` reads.
SQUARES_OF_A_HALF = "import harness; harness.write_half()"
JOB_ID_VARIABLES = ("PBS_JOBID", "LSB_JOBID", "SLURM_JOB_ID")


def squares(low, high):
    """Runs inside a job. Nipype sends its source there, so it may use nothing of this module."""
    import os

    job = os.getenv("PBS_JOBID") or os.getenv("LSB_JOBID") or os.getenv("SLURM_JOB_ID")
    return sum(n * n for n in range(low, high + 1)), job


def write_half():
    value, job = squares(*HALVES[int(sys.argv[1]) - 1])
    Path(f"half.{sys.argv[1]}").write_text(f"{value} {job or ''}")


def check_halves():
    check_sum([Path(f"half.{n}").read_text().split(" ") for n in (1, 2)])


def half_command(half):
    """A line of shell that computes one half in the driver's folder."""
    python = f'{sys.executable} -c "{SQUARES_OF_A_HALF}"'
    return f"{EXPORT_MODULES}; cd {Path.cwd()}; {python} {half}"


def source(*names):
    """The folders of clients that no package offers. `run` has seen that they are there."""
    return [str(Path(os.environ["CLIENTS_SOURCES"], name)) for name in names]


class Failure(Exception):
    """A check that did not hold."""


def require(condition, message):
    if not condition:
        raise Failure(message)


def wait_until(condition, message, seconds=45):
    deadline = time.monotonic() + seconds
    while not condition():
        require(time.monotonic() < deadline, f"{message} (waited {seconds} s)")
        time.sleep(0.5)


def check_sum(results):
    """`results` holds one (partial sum, job id) pair per half."""
    total = sum(int(value) for value, _ in results)
    require(total == TOTAL, f"computed {total}, not {TOTAL}")
    require(all(job for _, job in results), "a task ran outside any job")


def step(name):
    """Name the phase under way, for the verdict line."""
    Path("step").write_text(name)


class Heartbeat:
    """A job body that shows, without asking the batch system, whether it still runs.

    Left alone it ends when the driver does, or after five minutes.
    """

    def __init__(self):
        self.beats = Path("beats").resolve()
        self.script = Path("heartbeat.sh").resolve()
        self.script.write_text(
            "#!/bin/sh\n"
            "for _ in $(seq 600); do\n"
            f'  [ -e "{Path("step").resolve()}" ] || break\n'
            f'  echo >>"{self.beats}"\n'
            "  sleep 0.5\n"
            "done\n"
        )
        self.script.chmod(0o755)

    def await_start(self):
        wait_until(self.beats.exists, "the job to cancel never started")

    def await_stop(self):
        wait_until(
            lambda: time.time() - self.beats.stat().st_mtime > 3, "the cancelled job still runs", 30
        )


def abort(error):
    """Fail at once, from any thread."""
    traceback.print_exception(error)
    reason = str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
    Path("reason").write_text(" ".join(reason.split())[:200])
    _leave(1)


def _leave(status):
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # clients leave threads that never end


def main(check, *dialects):
    """Run `check(dialect)` in a child process; print one line if it fails; exit 0 or 1."""
    if len(sys.argv) != 2 or sys.argv[1] not in dialects:
        sys.exit(f"usage: {sys.argv[0]} {'|'.join(dialects)}")
    if os.environ.pop("CLIENTS_CHILD", None):
        try:
            check(sys.argv[1])
        except BaseException as error:
            abort(error)
        _leave(0)

    work = Path(tempfile.mkdtemp(prefix=f"{Path(sys.argv[0]).stem}.{sys.argv[1]}."))
    (work / "step").write_text("start")
    environment = {k: v for k, v in os.environ.items() if k not in JOB_ID_VARIABLES}
    environment |= {"CLIENTS_CHILD": "1", "PYTHONDONTWRITEBYTECODE": "1", "PWD": str(work)}
    with (work / "log").open("w") as log:
        child = subprocess.Popen(
            [sys.executable, Path(sys.argv[0]).resolve(), sys.argv[1]],
            cwd=work,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    reason = None
    try:
        if child.wait(LIMIT):
            reason = (work / "reason").read_text() if (work / "reason").exists() else "crashed"
    except subprocess.TimeoutExpired:
        reason = f"not finished after {LIMIT:g} s"
    finally:
        try:
            os.killpg(child.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        phase = (work / "step").read_text()
        (work / "step").unlink()
    if reason:
        print(f"{phase}: {reason} [{work}/log]")
        sys.exit(1)
    shutil.rmtree(work, ignore_errors=True)
