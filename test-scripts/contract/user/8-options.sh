# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Options that change what a job does.
# Needs real Slurm: the job's own scripts do the work, and call Slurm from its node.

test_a_job_is_warned_before_its_time_is_up() {
    # 18 seconds after the start, so that the trap is set even on a busy machine.
    script='trap "echo warned >$0.said; exit 9" USR1; while :; do sleep 0.2; done'
    id=$(lsf -W 10 -wa USR1 -wt 9.7 -o /dev/null "bash -c '$script' lsf")
    moab=$(pbs "exec bash -c '$script' pbs" -l walltime=600,signal=USR1@582)
    becomes 'warned warned' bash -c 'cat lsf.said pbs.said | xargs'
    becomes EXIT field "$id" stat
    becomes 'C 9' attribute "$moab" job_state exit_status
}

test_a_job_runs_again_after_the_exit_codes_that_it_names() {
    id=$(lsf -Q 'all ~4' -o /dev/null 'echo run >>runs; exit $((2 + $(wc -l <runs)))')
    becomes 'EXIT 4' field "$id" 'stat exit_code'
    is 2 "$(wc -l <runs)"
}

test_lsf_copies_files_and_makes_its_directories() {
    echo input >in
    echo earlier >log
    id=$(lsf -cwd 'run/%U.%J' -outdir 'logs/%P' -P physics -o out -f 'in > copy' -f 'log << part' -f 'result <' \
        'pwd; tr a-z A-Z <copy >result; echo later >part')
    becomes DONE field "$id" stat
    has "$PWD/run/user1.$id" "$(<logs/physics/out)"
    is 'INPUT earlier later' "$(cat result log | xargs)"
    missing=$(lsf -o failed -f 'absent > here' 'touch ran')
    unmakable=$(lsf -cwd in/side -o "$PWD/failed" "touch $PWD/ran")
    becomes EXIT field "$missing" stat
    becomes EXIT field "$unmakable" stat
    has 'cannot copy' "$(<failed)"
    has "cannot enter $PWD/in/side" "$(<failed)"
    test ! -e ran
}

test_a_result_that_cannot_be_staged_out_is_kept() {
    mkdir results
    touch file
    id=$(pbs 'echo 1 >a.part; echo 2 >b.part; echo 3 >only' -m n \
        -W "stageout=$PWD/*.part@head:$PWD/results,$PWD/only@localhost:$PWD/file/under")
    ends "$id"
    is '1 2 3' "$(cat results/{a,b}.part only | xargs)"
    test ! -e a.part
    has "cannot copy $PWD/only" "$(attribute "$id" comment)"
}

test_a_result_that_is_staged_out_onto_a_staged_copy_is_kept() {
    echo input >original
    id=$(pbs "echo result >>$PWD/copy" -W "stagein=$PWD/copy@localhost:$PWD/original,$PWD/spare@localhost:$PWD/original" \
        -W "stageout=$PWD/copy@localhost:$PWD/copy")
    ends "$id"
    is 'input result' "$(xargs <copy)"
    test ! -e spare
}

test_a_pbs_pro_job_has_its_variables_and_scratch_directory() {
    id=$(pbs 'echo "$NCPUS $OMP_NUM_THREADS $PBS_NCPUS $LIST"; touch "$TMPDIR/file" && echo "$PBS_JOBFS"' \
        -l select=1:ncpus=4,jobfs=1gb -v "LIST='a,b'" -j oe -o out)
    ends "$id"
    is '4 4 4 a,b' "$(head -n 1 out)"
    has "/pbs.${id%.*}." "$(<out)"
    test ! -e "$(tail -n 1 out)"
}

test_a_script_with_only_sbatch_lines_gets_what_it_asks_for() {
    printf '#!/bin/bash\n#SBATCH -J native -N 2 --ntasks-per-node=3 -p short -o %%x.%%j\n%s\n' \
        'echo "$SLURM_NTASKS $SLURM_JOB_NUM_NODES $PWD"' >job
    id=$(qsub job)
    other=$(lsf -J other <job)
    ends "$id"
    is "6 2 $PWD" "$(<"native.${id%.*}")"
    becomes DONE field "$other" stat
    has "6 2 $PWD" "$(<"other.$other")"
    exits 1 qsub <<<$'#!/bin/sh\n#SBATCH --ntasks-per-core=2\ntrue'
    has 'Submit the script with sbatch' "$said"
}

test_what_cannot_be_honoured_is_refused_through_a_pipe_too() {
    exits 255 bsub -a 'docker(ubuntu)' touch ran
    has 'QFERRY_IGNORE=-a' "$said"
    exits 1 qsub -D /srv gate
    exits 177 qsub -u user2 gate
    exits 255 bsub -U nowhere touch ran
    QFERRY_IGNORE=-a bsub -K -a 'docker(ubuntu)' -We 5 -o /dev/null touch ran
    test -e ran
}

test_a_job_sees_just_the_slots_that_it_asked_for() {
    slots='echo $(uniq -c "${PBS_NODEFILE:-$LSB_DJOB_HOSTFILE}" | awk "{ print \$1 }" | sort) / $SLURM_NTASKS'
    printf '\xef\xbb\xbf# ranks\r\nn01 2\r\nn03\r\nn01\r\n' >hosts
    unlike=$(pbs "$slots" -l nodes=1:ppn=1+2:ppn=3 -j oe -o unlike)
    apart=$(pbs 'sort $PBS_NODEFILE | xargs' -l nodes=1:ppn=3:bigmem+1:ppn=1:spare -j oe -o apart)
    short=$(lsf -n 5 -R 'span[ptile=4]' -o /dev/null "$slots >short")
    compound=$(lsf -R '1*{select[bigmem] span[hosts=1]} + 4*{select[ib] span[ptile=2]}' -o /dev/null 'printf "%s\n" $LSB_HOSTS | sort | xargs >compound')
    ranks=$(lsf -hostfile hosts -o /dev/null 'echo $LSB_MCPU_HOSTS / $(cat $LSB_DJOB_RANKFILE) >ranks')
    bound=$(lsf -n 2 -R '{affinity[core(2)] span[ptile=1]}' -o /dev/null 'sed -E "s/n0[0-9]/host/; s/[0-9]+/N/g" $LSB_AFFINITY_HOSTFILE >bound')
    ends "$unlike"; ends "$apart"
    for id in "$short" "$compound" "$ranks" "$bound"; do becomes DONE field "$id" stat; done
    is '1 3 3 / 7' "$(<unlike)"
    is 'n03 n03 n03 n04' "$(<apart)"
    is '1 4 / 5' "$(<short)"
    is 'n01 n01 n02 n02 n03' "$(<compound)"
    is 'n01 3 n03 1 / n01 n01 n03 n01' "$(<ranks)"
    is $'host N,N\nhost N,N' "$(<bound)"
}

test_dependencies_that_slurm_cannot_say() {
    seven=$(lsf -H -o /dev/null 'exit 7')
    never=$(lsf -H -o /dev/null true)
    array=$(pbs '((PBS_ARRAYID < 3)) || ./gate last; ((PBS_ARRAYID != 3))' -h -t 1-3 -j oe)
    code=$(lsf -w "exit($seven, >= 7) && (done($never) || !done($seven))" -o /dev/null true)
    other_code=$(lsf -w "exit($seven, 8)" -o /dev/null touch wrong)
    two=$(pbs true -W "depend=afterokarray:${array%%[*}[][2]")
    all_fail=$(pbs 'touch wrong' -W "depend=afternotokarray:$array")
    is 'PEND H' "$(field "$code" stat) $(state "$two")"
    bresume "$seven"
    qrls "$array"
    # Neither waits for the jobs that no longer matter.
    becomes DONE field "$code" stat
    becomes 'C 0' attribute "$two" job_state exit_status
    touch go
    becomes 'C 271' attribute "$all_fail" job_state exit_status
    becomes 1 bash -c 'bjobs -p "$0" | grep -c "never satisfied"' "$other_code"
    bwait -w "ended($seven)"
    exits 255 bwait -w "done($seven)"
    bmod -w "exit($seven, 7)" -Z 'touch right' "$other_code"
    bwait -w "done($other_code)"
    test -e right -a ! -e wrong
    bkill "$never"
}

test_one_element_is_altered_and_moved() {
    id=$(pbs 'echo $PBS_ARRAYID $PBS_QUEUE $PBS_WALLTIME $WORD >$PBS_ARRAYID' -h -q short -t 1-3 -v WORD=old)
    qalter -l walltime=300 -v WORD=new "${id/[]/[2]}"
    qmove long "${id/[]/[3]}"
    qalter -A physics "$id"
    is 'short 00:05:00 physics' "$(attribute "${id/[]/[2]}" queue Resource_List.walltime Account_Name)"
    qrls "$id"
    ends "$id"
    is '1 short 1200 old 2 short 300 new 3 long 86400 old' "$(cat 1 2 3 | xargs)"
}

test_a_job_group_and_a_pack() {
    bgadd -L 1 /contract
    line="-g /contract/part -o /dev/null 'mkdir busy && ./gate && rmdir busy'"
    printf '%s\r\n' '# three jobs' "$line" "$line" '' '-q nowhere true' "$line" >pack
    exits 255 bsub -pack pack
    has 'Line#5 nowhere: No such queue' "$said"
    has '4 lines parsed, 3 jobs submitted, 1 errors found.' "$said"
    started ''
    has 'The job group limit has been reached' "$(bjobs -p -g /contract)"
    touch go
    becomes $'DONE\nDONE\nDONE' bjobs -a -g /contract -noheader -o stat
    bgdel /contract
}

test_lsrun_runs_its_command_as_it_is() {
    is 'a  $b' "$(lsrun printf %s 'a  $b' </dev/null)"
    exits 3 lsrun sh -c 'exit 3' </dev/null
}
