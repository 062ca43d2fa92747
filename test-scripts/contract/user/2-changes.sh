# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Changing jobs, and jobs that wait for others.

test_hold_alter_move_and_release() {
    id=$(pbs 'echo $PBS_JOBNAME $PBS_QUEUE $PBS_WALLTIME' -a "$(date -d tomorrow +%Y%m%d%H%M)" -j oe -o out)
    is W "$(state "$id")"
    qhold "$id"
    qmove long "$id"
    qalter -a "$(date -d yesterday +%Y%m%d%H%M)" -N renamed -l walltime=02:00:00 "$id"
    is 'H renamed long 02:00:00' "$(attribute "$id" job_state Job_Name queue Resource_List.walltime)"
    qrls "$id"
    ends "$id"
    is 'renamed long 7200' "$(<out)"
}

test_bmod_bswitch_and_bresume() {
    id=$(lsf -H -q short -o out 'echo "as $LSB_JOBNAME in $LSB_QUEUE"')
    bmod -J renamed "$id"
    bswitch long "$id"
    is 'PSUSP renamed long' "$(field "$id" 'stat job_name queue')"
    bresume "$id"
    becomes DONE field "$id" stat
    has 'as renamed in long' "$(<out)"
}

test_a_job_that_was_not_ready_is_tried_again() {
    id=$(lsf -o out -E "test -e $PWD/tried || { touch $PWD/tried; false; }" 'touch ran')
    # Left to itself, Slurm keeps a requeued job back for two minutes.
    PATIENCE=100 becomes DONE field "$id" stat
    test -e tried -a -e ran
}

test_a_signal_reaches_the_script() {
    id=$(pbs 'trap "echo got USR1; exit 7" USR1; touch up.job; until [[ -e go ]]; do sleep 0.3; done' -o out -e err)
    started job
    qsig -s USR1 "$id"
    ends "$id"
    is 'got USR1 7' "$(<out) $(attribute "$id" exit_status)"
}

test_an_owner_stops_and_resumes_a_job() {
    id=$(lsf -o out ./gate job)
    started job
    bstop "$id"
    becomes USUSP field "$id" stat
    bresume "$id"
    becomes RUN field "$id" stat
    touch go
    becomes DONE field "$id" stat
}

test_an_array_runs_each_element() {
    id=$(pbs 'echo $PBS_ARRAYID; exit $PBS_ARRAYID' -t 0-2%2 -N part -j oe)
    elements=$(lsf -J 'part[2-4:2]' -o 'out.%I' 'echo index $LSB_JOBINDEX')
    for index in 0 1 2; do
        becomes "C $index" attribute "${id/[]/[$index]}" job_state exit_status
        is $index "$(<"part.o${id%%[*}-$index")"
    done
    becomes $'DONE\nDONE' field "$elements" stat
    has 'index 2' "$(<out.2)"
    has 'index 4' "$(<out.4)"
}

test_one_element_is_cancelled_alone() {
    id=$(pbs 'echo $PBS_ARRAYID >>ran' -h -t 1-3 -j oe)
    qdel "${id/[]/[2]}"
    qrls "$id"
    ends "${id/[]/[1]}"; ends "${id/[]/[3]}"
    is '1 3' "$(sort ran | xargs)"
}

test_pbs_dependencies() {
    first=$(pbs './gate first; echo first >>order; exit 1')
    on_success=$(pbs 'echo success >>order' -W "depend=afterok:$first")
    on_failure=$(pbs 'echo failure >>order' -W "depend=afternotok:$first")
    last=$(pbs 'echo last >>order' -W "depend=afterany:$on_failure")
    started first
    is H "$(state "$on_failure")"
    touch go
    ends "$last"; ends "$on_success"
    is 'first failure last' "$(xargs <order)"
}

test_lsf_dependencies() {
    first=$(lsf -J prepare -o out './gate first; echo first >>order')
    second=$(lsf -w "done(prepare) && ended($first)" -o out 'echo second >>order')
    started first
    is PEND "$(field "$second" stat)"
    touch go
    becomes DONE field "$second" stat
    is 'first second' "$(xargs <order)"
}

is_unknown() { ! qstat "$1"; }

test_a_purged_job_is_gone() {
    id=$(pbs ./gate)
    started ''
    qdel -p "$id"
    eventually is_unknown "$id"
    exits 153 qstat "$id"
    lacks "$id" "$(qstat)"
}

test_a_waiting_job_is_given_another_size() {
    id=$(pbs 'echo $PBS_NP $(sort -u $PBS_NODEFILE)' -h -l nodes=1:ppn=2:ib,mem=1mb -j oe -o out)
    qalter -l nodes=1:ppn=5:bigmem -A physics "$id"
    qrls "$id"
    ends "$id"
    is '5 n03 physics' "$(<out) $(attribute "$id" Account_Name)"
}

test_a_running_jobs_time_is_cut_and_not_lengthened() {
    id=$(pbs './gate job' -q short -l walltime=600 -j oe -o out)
    started job
    exits 159 qalter -l walltime=900 "$id"
    qalter -l walltime=1 "$id"
    becomes 'C -11' attribute "$id" job_state exit_status
}

test_a_native_job_is_changed_and_purged() {
    id=$(slurm_command sbatch --parsable --hold -p short -t 10 -o /dev/null --wrap true)
    qalter -N renamed -l walltime=00:30:00 "$id"
    is 'renamed 30:00' "$(slurm_command squeue -h -j "$id" -o '%j %l')"
    qdel -p "$id"
    eventually is_unknown "$id"
}

test_a_job_waits_for_one_that_is_yet_to_come() {
    late=$(pbs 'echo late >>order' -W depend=on:1)
    is H "$(state "$late")"
    early=$(pbs './gate early; echo early >>order' -W "depend=beforeok:$late")
    started early
    is "H afterok:$early" "$(attribute "$late" job_state depend)"
    touch go
    ends "$late"
    is 'early late' "$(xargs <order)"
}

test_a_job_waits_for_either_of_two_and_for_a_whole_array() {
    never=$(lsf -H -o /dev/null true)
    array=$(lsf -H -J 'part[1-2]' -o /dev/null 'echo part >>order')
    whole=$(lsf -w "numdone($array, *)" -o /dev/null 'echo whole >>order')
    either=$(lsf -w "done($never) || done($whole)" -o /dev/null 'echo either >>order')
    has 'Job dependency condition not satisfied' "$(bjobs -p "$either")"
    bresume "$array"
    becomes DONE field "$either" stat
    is 'part part whole either' "$(xargs <order)"
    bkill "$never"
}
