# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# How jobs ended, and ordinary jobs that must be taken.

native() { slurm_command sbatch --parsable -o /dev/null --wrap "$1"; }

test_a_native_jobs_exit_status_is_read() {
    killed=$(native 'kill -9 $$')
    for code in 0 3 128 200; do ids[code]=$(native "exit $code"); done
    becomes 'C 265' attribute "$killed" job_state exit_status
    is 'EXIT 137' "$(field "$killed" 'stat exit_code')"
    for code in 0 3 128 200; do becomes "C $code" attribute "${ids[code]}" job_state exit_status; done
    is 'EXIT 128' "$(field "${ids[128]}" 'stat exit_code')"

    on_success=$(pbs 'touch ran.success' -W "depend=afterok:$killed")
    on_failure=$(pbs 'touch ran.failure' -W "depend=afternotok:$killed")
    on_code=$(lsf -o /dev/null -w "exit(${ids[3]}, 3)" touch ran.code)
    ends "$on_success"; ends "$on_failure"; ends "$on_code"
    is 'ran.code ran.failure' "$(echo ran.*)"
}

test_a_cancelled_native_job_has_no_status_of_success() {
    id=$(native 'exec ./gate job')
    started job
    qdel "$id"
    ends "$id"
    # Slurm signals the script's own children too, so either may be the first to die.
    [[ $(attribute "$id" exit_status) =~ ^(271|143)$ ]] || fail "its status is $(attribute "$id" exit_status)"
}

test_a_routed_only_queue_takes_jobs_through_its_route() {
    id=$(pbs 'echo $PBS_QUEUE' -h -l walltime=72:00:00 -j oe -o out)
    is week "$(attribute "$id" queue)"
    qalter -l walltime=96:00:00 "$id"
    qrls "$id"
    ends "$id"
    is week "$(<out)"
    exits 159 pbs true -q week -l walltime=72:00:00
}

test_a_default_outside_a_queues_bounds_refuses_no_job() {
    for queue in debug night; do
        id=$(pbs true -q $queue -j oe)
        becomes "C 0 $queue" attribute "$id" job_state exit_status queue
    done
}

test_every_move_is_made() {
    id=$(pbs true -h -q short)
    for _ in {1..10}; do
        for queue in long short; do
            qmove $queue "$id"
            is $queue "$(attribute "$id" queue)"
        done
    done
    qdel "$id"
}

test_gpus_are_taken_away() {
    id=$(pbs 'wc -l <$PBS_GPUFILE; echo "[$CUDA_VISIBLE_DEVICES]"' -h -l nodes=1:ppn=2:gpus=2 -j oe -o out)
    if on_slurm && [[ $(sbatch --version) =~ \ 2[345]\. ]]; then
        exits 164 qalter -l nodes=1:ppn=2 "$id"
        has 'cannot take all' "$said"
        qdel "$id"
        return
    fi
    qalter -l nodes=1:ppn=2 "$id"
    qrls "$id"
    ends "$id"
    is '0 []' "$(xargs <out)"
}

test_a_job_gets_no_group_that_its_owner_is_not_in() {
    id=$(pbs true -h)
    exits 179 qalter -W group_list=mail "$id"
    lacks mail "$(attribute "$id" egroup group_list)"
    qdel "$id"
}

# lie SED_SCRIPT: squeue's answers are changed by it.
lie() {
    mkdir -p liar
    printf '#!/bin/bash\n%q "$@" | sed -E %q\n' "$squeue" "$1" >liar/squeue
    chmod 755 liar/squeue
}

test_an_answer_that_makes_no_sense_is_an_error() {
    only_on_slurm
    id=$(native 'exit 3')
    ends "$id"
    squeue=$(command -v squeue)
    for change in 's/FAILED/MISLAID/' 's/\|(768|3:0)\|/|three|/' 's/\|1[0-9]{9}\|/|yesterday|/' 's/\|.*//'; do
        lie "$change"
        PATH=$PWD/liar:$PATH exits 75 qstat "$id"
        has "cannot understand Slurm's answer" "$said"
    done
}

test_a_job_that_starts_just_after_slurm_has_answered_is_not_lost() {
    only_on_slurm
    # Needs real Slurm: its answer is changed.
    id=$(pbs 'echo before; ./gate job; echo after' -j oe -o out)
    started job
    becomes before qpeek "$id"
    squeue=$(command -v squeue)
    lie 's/\|RUNNING\|/|PENDING|/'
    is Q "$(PATH=$PWD/liar:$PATH state "$id")"
    test ! -e out
    touch go
    ends "$id"
    is 'before after' "$(xargs <out)"
}

test_a_job_is_not_sent_to_another_cluster_than_was_asked_for() {
    only_on_slurm
    if said=$(SLURM_CLUSTERS=elsewhere pbs true 2>&1); then fail "it was taken: $said"; fi
    has "SLURM_CLUSTERS is 'elsewhere'" "$said"
}
