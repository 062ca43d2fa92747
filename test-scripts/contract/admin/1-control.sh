# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# What takes a manager, or a second account.

# submit ARGUMENT...: qsub, as user1, of a job that starts here.
submit() {
    chmod 777 .
    as user1 qsub -d "$PWD" -j oe "$@"
}

test_only_the_owner_changes_a_job() {
    id=$(submit -h gate)
    is H "$(as user2 qstat "$id" | awk 'END { print $5 }')"
    exits 159 as user2 qdel "$id"
    exits 255 as user2 bkill "${id%.*}"
    is H "$(state "$id")"
    qdel "$id"
    ends "$id"
}

test_others_see_how_a_job_ended_and_not_its_script() {
    chmod 777 .
    id=$(printf '#!/bin/sh\nexport WORD=private\nexit 7\n' | as user1 bsub -o /dev/null | tr -dc 0-9)
    becomes 'EXIT 7 (script)' as user2 bjobs -noheader -o 'stat exit_code job_name' "$id"
    has 'exit_status = 7' "$(as user2 qstat -f "$id")"
    has WORD=private "$(as user1 bjobs -w "$id")"
    ! on_slurm || lacks private "$(as user2 scontrol show job "$id")"
}

test_a_job_is_requeued() {
    id=$(submit -r y -F job gate)
    started job
    qrerun "$id"
    becomes 2 grep -c '' up.job
    touch go
    becomes 'C 0' attribute "$id" job_state exit_status
}

test_an_offline_node_takes_no_job() {
    pbsnodes -o -N 'bad disk' n04
    has 'n04 offline bad disk' "$(pbsnodes -l -n | xargs)"
    id=$(submit -l nodes=1:spare -F job gate)
    is Q "$(state "$id")"
    pbsnodes -c n04
    started job
    has n04 "$(attribute "$id" exec_host)"
}

test_a_queue_is_closed_and_stopped() {
    qdisable long
    exits 175 submit -q long gate
    qenable long
    qstop long
    id=$(submit -q long -F job gate)
    has 'started = False' "$(qstat -Qf long)"
    is Q "$(state "$id")"
    qstart long
    started job
}

test_only_a_manager_lifts_a_system_hold() {
    id=$(submit -h -F job gate)
    qhold -h s "$id"
    as user1 qrls "$id"
    is 'H s' "$(attribute "$id" job_state Hold_Types)"
    exits 159 as user1 qrls -h s "$id"
    qrls -h s "$id"
    started job
}

test_a_manager_starts_a_job_before_its_time() {
    id=$(submit -a "$(date -d tomorrow +%Y%m%d%H%M)" -F job gate)
    qrun -H n02 "$id"
    started job
    has n02 "$(attribute "$id" exec_host)"
}

test_a_queue_is_made_changed_and_deleted() {
    qmgr -c 'create queue extra queue_type = Execution, enabled = True, started = True'
    qmgr -c 'set queue extra resources_max.walltime = 00:05:00'
    exits 190 submit -q extra -l walltime=600 gate
    id=$(submit -q extra -l walltime=300 -F job gate)
    started job
    touch go
    becomes 'C extra' attribute "$id" job_state queue
    qdel -p "$id"
    qmgr -c 'delete queue extra'
    exits 172 submit -q extra gate
}

test_a_stopped_routing_queue_keeps_its_jobs() {
    qstop batch
    id=$(submit -F job gate)
    is 'Q batch' "$(attribute "$id" job_state queue)"
    qstart batch
    started job
    is short "$(attribute "$id" queue)"
}

test_moved_jobs_start_in_their_new_order() {
    # Needs real Slurm: the order is its scheduler's.
    chmod 777 .
    send() { as user1 bsub -q short -n 2 -m n04 -o /dev/null "${@:2}" "echo $1 >>order" | tr -dc 0-9; }
    as user1 bsub -q short -n 2 -m n04 -o /dev/null ./gate blocker
    started blocker
    a=$(send a) held=$(send held -H) b=$(send b) c=$(send c) d=$(send d)
    as user1 btop "$d"
    as user1 bbot "$a"
    as user1 qorder "$b" "$c"
    e=$(send e)
    is "$d $c $b $a $e" "$(as user1 bjobs -noheader -o jobid "$a" "$b" "$c" "$d" "$e" | xargs)"
    touch go
    becomes 'd c b a e' bash -c 'xargs <order'
    is PSUSP "$(field "$held" stat)"
    bkill "$held"
}

test_a_manager_moves_a_job_past_other_users() {
    # Needs real Slurm: the order is its scheduler's.
    chmod 777 .
    install -m 666 /dev/null order
    send() { as "$1" bsub -q short -n 2 -m n04 -o /dev/null "echo $2 >>order" | tr -dc 0-9; }
    as user1 bsub -q short -n 2 -m n04 -o /dev/null ./gate blocker
    started blocker
    a=$(send user1 a) b=$(send user2 b) c=$(send user1 c) d=$(send user3 d)
    exits 255 as user1 btop "$b"
    btop "$d"
    bbot "$a"
    is "$d $b $c $a" "$(bjobs -noheader -o jobid "$a" "$b" "$c" "$d" | xargs)"
    touch go
    becomes 'd b c a' bash -c 'xargs <order'
}

test_a_users_own_priorities_order_their_jobs() {
    # Needs real Slurm: the order is its scheduler's.
    chmod 777 .
    blocker=$(as user1 bsub -q short -n 2 -m n04 -o /dev/null ./gate blocker | tr -dc 0-9)
    started blocker
    for priority in 10 50 90; do
        as user1 bsub -q short -n 2 -m n04 -sp $priority -Jd "at $priority" -G chem -ti -o /dev/null "echo $priority >>order"
    done
    as user1 qsub -q short -l nodes=n04:ppn=2 -p 20 -d "$PWD" <<<'echo torque >>order'
    as user1 bsub -q short -n 2 -m n04 -o /dev/null 'echo plain >>order'
    lowered=$(as user1 bsub -q short -n 2 -m n04 -sp 99 -o /dev/null 'echo lowered >>order' | tr -dc 0-9)
    as user1 bmod -sp 20 "$lowered"
    touch go
    becomes '90 torque 50 plain lowered 10' bash -c 'xargs <order'
    is DONE "$(field "$blocker" stat)"
}
