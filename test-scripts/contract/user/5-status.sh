# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# The site's rules, and what the status commands show.

test_routing_defaults_and_limits_are_the_sites() {
    is 'short 00:20:00' "$(attribute "$(pbs true -h)" queue Resource_List.walltime)"
    is long "$(attribute "$(pbs true -h -l walltime=01:00:01)" queue)"
    exits 190 pbs true -q short -l walltime=02:00:00
    has 'Job exceeds queue resource limits' "$said"
    exits 172 pbs true -q absent
    exits 255 bsub -q absent true
    has 'No such queue' "$said"
}

test_one_job_has_one_number_in_every_dialect() {
    id=$(lsf -J both -q long -o out ./gate job)
    started job
    becomes 'R both long' attribute "$id" job_state Job_Name queue
    is 'RUNNING both' "$(slurm_command squeue -h -j "$id" -o '%T %j')"
    qdel "$id"
    becomes EXIT field "$id" stat
}

test_a_native_job_is_shown_and_cancelled() {
    # On Slurm, that is Slurm's own sbatch.
    on_slurm || eval "$(qferry env slurm)"
    id=$(sbatch --parsable -J 'native|job' -p long -t 90 -n 2 -N 1 -w n03 -o /dev/null --wrap './gate job')
    started job
    becomes 'R native|job long 01:30:00' attribute "$id" job_state Job_Name queue Resource_List.walltime
    is 'user1 RUN 2*n03' "$(field "$id" 'user stat exec_host')"
    qdel "$id"
    ends "$id"
}

test_an_unknown_job_is_unknown() {
    exits 153 qstat 999999
    has 'Unknown Job Id' "$said"
    exits 153 qdel 999999
    exits 255 bkill 999999
    has 'No matching job found' "$said"
}

test_status_makes_a_fixed_number_of_calls() {
    only_on_slurm
    spy_on squeue scontrol sinfo sacct sacctmgr sprio sshare sstat
    id=$(pbs true -h)
    for round in 1 2; do
        for command in qstat 'qstat -f' 'bjobs -u all -a' 'bjobs -l' showq 'pbsnodes -a' bhosts bqueues; do
            : >calls
            $command >/dev/null
            (($(wc -l <calls) <= 7)) || fail "$command, round $round: $(xargs <calls)"
        done
        ((round == 1)) || break
        id=$(pbs true -h -t 1-50)
        for _ in {1..8}; do
            pbs true -h -N counted
            sbatch --hold -J counted --wrap true
        done
    done
    : >calls
    is 16 "$(qselect -N counted | xargs qstat | grep -c counted)"
    has squeue "$(<calls)"
    (($(wc -l <calls) <= 12)) || fail "qselect and qstat of 16 ids: $(xargs <calls)"
    qdel "$id"
    scancel --name=counted
}

test_a_dry_run_shows_the_call_and_submits_nothing() {
    only_on_slurm
    spy_on sbatch salloc
    QFERRY_DRY_RUN=1 exits 0 pbs 'echo marker' -N dry -l nodes=2:ppn=3,walltime=90
    for part in sbatch --job-name=dry --ntasks-per-node=3 PBS_NODEFILE; do has $part "$said"; done
    QFERRY_DRY_RUN=1 exits 0 bsub -J dry -K true
    has --job-name=dry "$said"
    QFERRY_DRY_RUN=1 exits 0 bsub -J dry -I true
    has salloc "$said"
    is '' "$(<calls)$(squeue -h -t all -n dry)"
}

test_an_ordinary_user_needs_no_site_and_no_root() {
    # Needs real Slurm: it starts a server of its own.
    only_on_slurm
    shared=$(pbs true -h -N elsewhere -A physics)
    export QFERRY_HOME=$PWD/personal
    qferry start --backend slurm
    trap 'qferry stop; touch go' EXIT
    is 'long short' "$(qstat -Q | awk '$1 == "short" || $1 == "long" { print $1 }' | sort | xargs)"
    has 'np = 32' "$(pbsnodes n03)"
    has bigmem "$(pbsnodes n03)"
    id=$(pbs 'cat $PBS_NODEFILE; exit 2' -q short -l nodes=1:ppn=2:bigmem -j oe -o out)
    becomes 'C 2' attribute "$id" job_state exit_status
    is $'n03\nn03' "$(<out)"
    # This server stands for that of another login node.
    is 'H elsewhere physics' "$(attribute "${shared%.*}" job_state Job_Name Account_Name)"
    qdel "${shared%.*}"
}

test_a_jobs_history_is_told() {
    id=$(lsf -H -q short -o /dev/null './gate job; exit 2')
    bswitch long "$id"
    bresume "$id"
    started job
    touch go
    becomes EXIT field "$id" stat
    history=$(bhist -l "$id" | tr -d ' \n')
    [[ $history == *onholdtoQueue'<short>'*SwitchedtoQueue'<long>'*Exitedwithexitcode2* ]] ||
        fail "its history is $(bhist -l "$id")"
    has Dispatchedto "$history"
}

test_a_job_that_lacks_room_is_shown_as_idle() {
    first=$(pbs './gate first' -l nodes=n04:ppn=2)
    started first
    second=$(pbs true -l nodes=n04:ppn=2)
    is Q "$(state "$second")"
    has 'State: Idle' "$(checkjob "$second")"
    has "${second%.*} Idle" "$(showq | awk '{ print $1, $3 }')"
    has "$first" "$(pbsnodes n04)"
    touch go
    ends "$second"
}
