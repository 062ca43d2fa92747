# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Slurm forgets, stalls and restarts; the cluster grows and moves.

controller() { cat /run/slurm/state/slurmctld.pid; }
is_gone() { [[ ! -e /proc/$1 ]]; }

stop_controller() {
    local pid
    pid=$(controller)
    kill -TERM "$pid"
    eventually is_gone "$pid"
}

start_controller() {
    slurmctld
    eventually squeue >/dev/null
}

# Makes this case's calls of Slurm give up soon, and no daemon's.
be_impatient() {
    { cat "$SLURM_CONF"; echo MessageTimeout=1; } >impatient.conf
    impatient=(env "SLURM_CONF=$PWD/impatient.conf")
}

has_failed() { grep -q "^$1 [^0]" calls; }

test_a_restart_in_mid_poll_loses_no_job() {
    id=$(submit -F job gate)
    started job
    if on_slurm; then
        be_impatient
        spy_on squeue scontrol sinfo
        chmod 666 calls
        stop_controller
        as user1 "${impatient[@]}" qstat "$id" >polled &
        poll=$!
        eventually has_failed '[a-z]*'
        start_controller
        ends_with 0 $poll
    else
        qferry stop
        qstat "$id" >polled
    fi
    is R "$(awk 'END { print $5 }' polled)"
    touch go
    becomes 'C 0' attribute "$id" job_state exit_status
}

test_a_controller_that_stays_down_is_not_a_missing_job() {
    only_on_slurm
    id=$(submit -h gate)
    be_impatient
    stop_controller
    trap 'start_controller' EXIT
    for command in "qstat $id" "bjobs ${id%.*}" "qdel $id"; do
        # shellcheck disable=SC2086  # It is a command and its argument.
        exits 75 as user1 "${impatient[@]}" QFERRY_RETRY_SECONDS=1 $command
        has controller "$said"
    done
    trap - EXIT
    start_controller
    is H "$(state "$id")"
    qdel "$id"
}

test_a_submission_that_times_out_is_not_sent_twice() {
    only_on_slurm
    be_impatient
    spy_on sbatch
    chmod 666 calls
    # The controller stalls just as sbatch starts, and finds the request waiting when it wakes.
    mkdir stall
    printf '#!/bin/bash\ntouch %q/sending\nuntil [[ -e %q/stalled ]]; do sleep 0.1; done\nexec %q "$@"\n' \
        "$PWD" "$PWD" "$PWD/spies/sbatch" >stall/sbatch
    chmod 777 . stall/sbatch
    as user1 "${impatient[@]}" PATH="$PWD/stall:$PATH" qsub -h -N once gate >id &
    submission=$!
    eventually test -e sending
    kill -STOP "$(controller)"
    trap 'kill -CONT "$(controller)"' EXIT
    touch stalled
    eventually has_failed sbatch
    kill -CONT "$(controller)"
    ends_with 0 $submission
    is "$(cut -d. -f1 id)" "$(squeue -h -t all -n once -o %i)"
    is 1 "$(grep -c sbatch calls)"
    qdel "$(<id)"
}

test_a_node_is_added_with_jobs_running() {
    id=$(submit -F old gate)
    started old
    echo 'n05 np=2 fresh' >>"$SITE/site/nodes"
    if on_slurm; then
        echo 'NodeName=n05 CPUs=2 Features=fresh Port=7105' >>"$SLURM_CONF"
        sed -i '/^PartitionName/s/Nodes=[^ ]*/Nodes=ALL/' "$SLURM_CONF"
        echo '127.0.0.1 n05' >>/etc/hosts
        stop_controller
        start_controller
        "$here/cluster" node n05 'pack:1 core:2 pu:1'
    fi
    badmin reconfig
    new=$(submit -l nodes=1:fresh -F new gate)
    started new
    has n05 "$(attribute "$new" exec_host)"
    has fresh "$(pbsnodes n05)"
    is R "$(state "$id")"
    touch go
    becomes 'C 0' attribute "$id" job_state exit_status
    is 1 "$(grep -c '' up.old)"
}

test_the_head_node_changes_its_address() {
    only_on_slurm
    id=$(submit -F old gate)
    started old
    stop_controller
    # The controller listens there and nowhere else, so whoever keeps the old address fails.
    sed -i 's/^SlurmctldHost=.*/SlurmctldHost=head(127.0.0.2)\nCommunicationParameters=NoCtldInAddrAny/' "$SLURM_CONF"
    hosts=$(sed 's/^127.0.0.1 head$/127.0.0.2 head/' /etc/hosts)
    echo "$hosts" >/etc/hosts
    start_controller
    scontrol reconfigure
    is R "$(state "$id")"
    new=$(submit -F new gate)
    started new
    touch go
    becomes 'C 0' attribute "$new" job_state exit_status
}

is_forgotten() { [[ -z $(squeue -h -t all -o %i | grep -x "$1" || true) ]]; }

test_finished_jobs_outlast_slurms_memory() {
    only_on_slurm
    echo MinJobAge=2 >>"$SLURM_CONF"
    stop_controller
    start_controller
    printf 'exit 9\n' >failing
    failed=$(submit failing)
    cancelled=$(submit -h gate)
    as user1 qdel "$cancelled"
    native=$(as user1 sbatch --parsable -o /dev/null --wrap 'exit 8')
    for id in "${failed%.*}" "${cancelled%.*}" "$native"; do eventually is_forgotten "$id"; done

    is 'EXIT 9' "$(as user1 bjobs -noheader -o 'stat exit_code' "${failed%.*}")"
    has 'exit_status = 9' "$(as user1 qstat -f "$failed")"
    has 'job_state = C' "$(as user1 qstat -f "$cancelled")"
    [[ $CLUSTER != slurmdbd ]] || has 'exit_status = 8' "$(as user1 qstat -f "$native")"
    has "$failed" "$(as user1 qstat)"
    as user1 qdel -p "$failed"
    exits 153 as user1 qstat "$failed"
}
