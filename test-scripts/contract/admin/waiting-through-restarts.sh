# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Commands that wait for a job outlast the server.
# Needs root: they start and stop the shared server.

kill_server() {
    local pid
    pid=$(qferry status | sed -n 's/^pid: //p')
    kill -KILL "$pid"
    eventually test ! -e "/proc/$pid/exe"
}

# in_background FILE COMMAND...: as user1, with both streams in FILE.
in_background() {
    : >"$1"
    { as user1 "${@:2}" || exit; } >"$1" 2>&1 </dev/null &
}

test_waiting_commands_outlast_a_restart_and_a_kill() {
    chmod 777 .
    trap 'touch go; qferry start' EXIT
    printf '#!/bin/bash\necho before; ./gate $1; echo after; exit $2\n' >job
    chmod 755 job
    in_background lsf.said bsub -K -o /dev/null ./job lsf 3
    lsf=$!
    in_background pbs.said qsub -W block=true -d "$PWD" -j oe -F 'pbs 4' job
    pbs=$!
    in_background run.said qferry run --dialect lsf job run 5
    run=$!
    for name in lsf pbs run; do started $name && eventually test -s $name.said; done
    eventually grep -q before run.said

    qferry stop
    qferry start
    touch go.lsf
    ends_with 3 $lsf
    kill_server
    touch go
    qferry start
    ends_with 4 $pbs
    ends_with 5 $run

    is 3 "$(cat up.* | grep -c '')"
    is '3 1' "$(grep -c '' lsf.said) $(grep -c '' pbs.said)"
    is 'before after' "$(grep -v 'is waiting' run.said | xargs)"
}

test_an_interactive_job_that_waits_outlasts_a_restart() {
    chmod 777 .
    trap 'touch go; qferry start' EXIT
    as user1 bsub -x -m n01 -o /dev/null ./gate first
    started first
    in_background said WORD=kept bsub -I -m n01 'echo "$WORD on $(hostname)"; exit 6'
    waiting=$!
    eventually grep -q 'Waiting for dispatch' said

    kill_server
    qferry start
    touch go
    ends_with 6 $waiting
    is 'kept on n01' "$(tail -n 1 said)"
    is 1 "$(grep -c 'is submitted' said)"
}
