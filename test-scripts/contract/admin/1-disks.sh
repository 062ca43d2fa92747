# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Disks fill, homes are read-only, and nodes fail.
# Needs root: they mount disks, and kill what runs on nodes.

# small_disk FOLDER SIZE: user3's, until the case ends.
small_disk() {
    mkdir -p "$1"
    mount -t tmpfs -o "size=$2,uid=$(id -u user3),mode=755" tmpfs "$1"
    disks+=("$1")
    trap 'touch go; umount --lazy "${disks[@]}"' EXIT
    chmod 777 .
}
fill() { as user3 sh -c 'cat /dev/zero >>"$0/filler"' "$1" 2>/dev/null || true; }

# third LINES [OPTION...]: as pbs, for user3.
third() { printf '#!/bin/bash\n%s\n' "$1" | as user3 qsub -d "$PWD" "${@:2}"; }

# third_sees ID EXPECTED NAME...: waits for the attributes, as user3 sees them.
third_sees() {
    export -f attribute
    becomes "$2" as user3 bash -c 'attribute "$@"' - "$1" "${@:3}"
}

# What must hold whether the home is full or read-only.
works_without_its_home() {
    large=$(third 'seq 1000000; echo finished; exit 0' -j oe -o large)
    failing=$(as user3 bsub -o lsf.out 'echo precious; exit 7' | tr -dc 0-9)
    timed=$(third ./gate -l walltime=1 -j oe -o timed)
    nowhere=$(third 'echo precious' -j oe -o /nonexistent/out)
    tasks=$(third 'set -o pipefail; pbsdsh printenv PBS_NODENUM | sort | xargs' -l nodes=n01+n02 -j oe -o tasks)
    doomed=$(third 'echo so far; ./gate doomed' -j oe -o doomed)
    started doomed
    becomes 'so far' as user3 qpeek "$doomed"
    as user3 qdel "$doomed"

    third_sees "$large" 'C 0' job_state exit_status
    { seq 1000000; echo finished; } | cmp - large
    third_sees "$failing" 'C 7' job_state exit_status
    has $'Exited with exit code 7.' "$(<lsf.out)"
    has precious "$(<lsf.out)"
    third_sees "$timed" 'C -11' job_state exit_status
    third_sees "$doomed" 'C 271' job_state exit_status
    is 'so far' "$(<doomed)"
    third_sees "$tasks" 'C 0' job_state exit_status
    is '0 1' "$(<tasks)"
    ends "$nowhere"
    is precious "$(<"$(kept_output "$nowhere")")"
    exits 3 as user3 bsub -I 'exit 3'
}

test_a_home_fills_while_jobs_run() {
    small_disk /home/user3 2m
    running=$(third './gate running; echo precious' -j oe -o running)
    doomed=$(third 'echo so far; ./gate doomed' -j oe -o doomed)
    follower=$(third 'echo followed' -j oe -o follower -W "depend=afterok:$running")
    started running; started doomed
    fill /home/user3
    as user3 qdel "$doomed"
    third_sees "$doomed" 'C 271' job_state exit_status
    touch go
    third_sees "$follower" 'C 0' job_state exit_status
    is 'precious so far followed' "$(cat running doomed follower | xargs)"
}

test_a_home_is_full() {
    small_disk /home/user3 2m
    fill /home/user3
    works_without_its_home
    held=$(third true -h -A physics -v WORD=deferred)
    qferry stop; qferry start
    has WORD=deferred "$(as user3 qstat -f -1 "$held")"
    rm /home/user3/filler
    as user3 qdel "$held"
    ! on_slurm || grep -rq deferred /home/user3/.qferry
}

test_a_home_is_read_only() {
    small_disk /home/user3 2m
    mount -o remount,ro /home/user3
    works_without_its_home
}

test_a_job_with_nothing_but_a_full_home_says_where_its_output_is() {
    small_disk /home/user3 2m
    fill /home/user3
    id=$(cd /home/user3 && third 'seq 1000000; exit 5' -j oe)
    third_sees "$id" 'C 5' job_state exit_status
    kept=$(kept_output "$id")
    seq 1000000 | cmp - "$kept"
    rm "$kept"
}

test_output_that_outgrows_its_disk_is_kept_whole() {
    small_disk small 2m
    torque=$(third 'set -e; seq 1000000' -j oe -o small/out)
    third_sees "$torque" 'C 0' job_state exit_status
    seq 1000000 | cmp - "$(kept_output "$torque")"
    has "kept in $(kept_output "$torque")" "$(<small/out)"
    # There is room for it once, but not for a copy behind the report.
    as user3 bsub -K -o small/lsf.out seq 200000
    seq 200000 | cmp - small/lsf.out
}

# Kills user3's jobs with no time to deliver anything, as a node's failure does.
kill_outright() {
    local processes
    mapfile -t processes < <(pgrep -u user3)
    kill -STOP "${processes[@]}" || true
    kill -KILL "${processes[@]}" || true
}

test_a_lost_job_leaves_what_it_wrote() {
    only_on_slurm
    chmod 777 .
    id=$(third 'echo so far; echo problem >&2; ./gate job' -l nodes=1:spare -r n -o out -e err)
    again=$(third 'echo start; ./gate again' -l nodes=1:spare -r n -j oe -o again)
    echo earlier | as user3 tee lsf.out
    lsf=$(as user3 bsub -m n01 -o lsf.out 'echo so far; ./gate lsf' | tr -dc 0-9)
    started job; started again; started lsf
    becomes 'so far' as user3 qpeek "$id"
    becomes start as user3 qpeek "$again"
    becomes 'so far' eval "as user3 bpeek $lsf | tail -n 1"
    kill_outright
    for job in "$id" "$lsf"; do third_sees "$job" C job_state; done
    has 'so far' "$(<out)"
    has 'cut short' "$(<out)"
    has problem "$(<err)"
    has $'earlier\nso far' "$(<lsf.out)"
    is EXIT "$(field "$lsf" stat)"
    has "$PWD/out" "$(attribute "$id" comment)"
    # Root's look delivers it as its owner.
    ends "$again"
    is 'user3 start' "$(stat -c %U again) $(head -n 1 again)"
    is '' "$(find . -name '.qferry.*')"
}

is_queued_again() { [[ $(squeue -h -j "$1" -o %T) == PENDING ]]; }

test_a_lost_job_that_runs_again_loses_nothing() {
    only_on_slurm
    chmod 777 .
    unseen=$(third 'echo start; ./gate unseen' -j oe -o unseen)
    seen=$(third 'echo start; ./gate seen' -j oe -o seen)
    started unseen; started seen
    becomes start as user3 qpeek "$unseen"
    becomes start as user3 qpeek "$seen"
    kill_outright
    for id in "${unseen%.*}" "${seen%.*}"; do
        eventually scontrol requeuehold "$id"
        eventually is_queued_again "$id"
    done
    touch go
    scontrol release "${unseen%.*}"
    scontrol update "JobId=${unseen%.*}" StartTime=now+8
    eventually test -e unseen
    is 'start start' "$(xargs <unseen)"
    test ! -e seen
    is H "$(state "$seen")"
    is start "$(head -n 1 seen)"
    qdel "$seen"
}
