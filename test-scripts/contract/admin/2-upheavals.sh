# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Slurm forgets, stalls and restarts; the cluster grows and moves.

controller() { cat /run/slurm/state/slurmctld.pid; }
is_gone() { [[ ! -e /proc/$1 ]]; }

end_controller() {
    local pid
    pid=$(controller)
    kill -TERM "$pid"
    eventually is_gone "$pid"
}

launch_controller() {
    slurmctld
    eventually squeue >/dev/null
}

stop_controller() { to_real_slurm end_controller; }
start_controller() { to_real_slurm launch_controller; }

# Makes this case's calls of Slurm give up soon, and no daemon's.
be_impatient() {
    { cat "$SLURM_CONF"; echo MessageTimeout=1; } >impatient.conf
    impatient=(env "SLURM_CONF=$PWD/impatient.conf")
}

has_failed() { grep -q "^$1 [^0]" calls; }

test_a_restart_in_mid_poll_loses_no_job() {
    # Needs root: it restarts the shared server.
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
    # Needs real Slurm: it stalls the controller in mid-call.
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
    # Needs root: it starts a node.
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
    # Needs real Slurm: it is about the daemons.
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

# reconfigure LINE...: adds them to slurm.conf, or takes them out again with "undo".
reconfigure() {
    if [[ $1 == undo ]]; then
        cat slurm.conf.before >"$SLURM_CONF"
    else
        cp "$SLURM_CONF" slurm.conf.before
        printf '%s\n' "$@" >>"$SLURM_CONF"
    fi
    stop_controller
    start_controller
    # A server that is embedded has not asked for the settings yet.
    [[ ${RECORDING-} ]] || { qferry stop; qferry start; }
}

test_private_nodes_and_partitions_stop_no_job() {
    # Needs root: it restarts the shared server.
    only_on_slurm
    chmod 777 .
    for private in nodes partitions; do
        reconfigure "PrivateData=jobs,$private"
        trap 'touch go; reconfigure undo' EXIT
        id=$(submit -l nodes=2:ppn=2:ib -F $private gate)
        started $private
        has ' R ' "$(as user1 qstat "$id")"
        has "$id" "$(as user1 qstat)"
        has RUN "$(as user1 bjobs)"
        exits 75 as user1 pbsnodes -a
        has PrivateData "$said"
        as user1 qdel "$id"
        # With no old site's files to go by.
        as user1 env QFERRY_HOME="$PWD/personal" bash -ec 'qferry start --backend slurm; trap "qferry stop" EXIT
            bsub -K -o out true; bsub -K -q long -o out true' >said 2>&1 || fail "$(<said)"
        [[ $(<said) =~ 'default queue <'(batch|short)'>' ]] || fail "no queue in '$(<said)'"
        trap 'touch go' EXIT
        reconfigure undo
    done
}

test_what_the_sites_script_says_is_passed_on() {
    # Needs real Slurm: salloc and srun are not recorded.
    only_on_slurm
    script=${SLURM_CONF%/*}/job_submit.lua
    cp "$script" original.lua
    sed -i 's/^function slurm_job_submit(.*/& if job.name == "told" then slurm.log_user("cut to one minute") end/' "$script"
    stop_controller
    start_controller
    id=$(submit -h -N told gate 2>said)
    has 'cut to one minute' "$(<said)"
    qdel "$id"
    exits 0 as user1 bsub -I -J told true
    has 'cut to one minute' "$said"
    cp original.lua "$script"
}

test_a_stalled_slurmdbd_holds_up_no_command() {
    # Needs root: it restarts the shared server.
    only_on slurmdbd
    chmod 777 .
    array=$(as user1 sbatch --parsable -a 1-2 -o /dev/null --wrap './gate array')
    started array
    qmgr -c 'set queue night max_user_queuable = 50'
    # Sooner than finished jobs are to be listed.
    reconfigure MinJobAge=600
    # It notes a call beforehand, since one that is given up never returns.
    mkdir spies
    printf '#!/bin/bash\necho sacct >>%q/calls\nexec %q "$@"\n' "$PWD" "$(command -v sacct)" >spies/sacct
    install -m 666 /dev/null calls
    chmod 755 spies/sacct
    PATH=$PWD/spies:$PATH
    kill -STOP "$(</run/slurm/state/slurmdbd.pid)"
    trap 'kill -CONT "$(</run/slurm/state/slurmdbd.pid)"; touch go; reconfigure undo' EXIT
    id=$(submit -h -q night gate)
    for command in 'pbsnodes -l all' bjobs bqueues showq 'qstat -q' "qstat -f $id" "qstat ${array}[]" "qdel ${array}[] $id"; do
        # shellcheck disable=SC2086  # It is a command and its arguments.
        (set -f; as user1 $command >/dev/null)
    done
    is '' "$(<calls)"
    # This one would show finished jobs, so it asks: once, and not for long.
    for _ in 1 2; do has "$id" "$(as user1 qstat)"; done
    is sacct "$(<calls)"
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
    killed=$(as user1 sbatch --parsable -o /dev/null --wrap 'kill -9 $$')
    for code in 128 200; do high[code]=$(as user1 sbatch --parsable -o /dev/null --wrap "exit $code"); done
    for id in "${failed%.*}" "${cancelled%.*}" "$native" "$killed" "${high[@]}"; do eventually is_forgotten "$id"; done

    is 'EXIT 9' "$(as user1 bjobs -noheader -o 'stat exit_code' "${failed%.*}")"
    has 'exit_status = 9' "$(as user1 qstat -f "$failed")"
    has 'job_state = C' "$(as user1 qstat -f "$cancelled")"
    if [[ $CLUSTER == slurmdbd ]]; then
        becomes 8 attribute "$native" exit_status
        becomes 265 attribute "$killed" exit_status
        becomes 128 attribute "${high[128]}" exit_status
        # Nothing that the sacct of 22.05 prints tells 200 from 72.
        if [[ $(sacct --version) == *' 22.05'* ]]; then code=72; else code=200; fi
        becomes $code attribute "${high[200]}" exit_status
    fi
    has "$failed" "$(as user1 qstat)"
    as user1 qdel -p "$failed"
    exits 153 as user1 qstat "$failed"
}
