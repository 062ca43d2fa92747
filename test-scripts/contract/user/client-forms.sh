# shellcheck shell=bash disable=SC2016,SC2154  # Jobs expand their own lines; checks.sh sets $said.
# Forms of IBM LSF and PBS Pro that portals and workflow tools use.
# Needs real Slurm: they ask it nothing that other cases do not record.

test_a_job_that_is_killed_as_done_lets_its_dependents_start() {
    id=$(lsf -o /dev/null ./gate first)
    next=$(lsf -o /dev/null -w "done($id)" 'touch ran')
    started first
    bkill -d "$id"
    becomes DONE field "$id" stat
    becomes DONE field "$next" stat
    test -e ran
}

test_a_death_by_signal_is_told_from_an_exit_with_its_number() {
    killed=$(pbs 'kill -KILL $$' -j oe -o /dev/null)
    exited=$(pbs 'exit 137' -j oe -o /dev/null)
    becomes 'C 265' attribute "$killed" job_state exit_status
    becomes 'C 137' attribute "$exited" job_state exit_status
}

test_qsub_takes_a_command_and_qstat_has_pbs_pros_views() {
    id=$(qsub -h -N pro-forms -j oe -o out -- /bin/sh -c 'echo "$0"; exit 3' 'a $(b) "c"')
    has '"job_state" : "H"' "$(qstat -f -F json "$id")"
    is "$id pro-forms user1 0 H short" "$(qstat -w "$id" | tail -n 1 | xargs)"
    lacks pro-forms "$(qstat -H)"
    qrls "$id"
    ends "$id"
    is 'a $(b) "c"' "$(<out)"
    json=$(qstat -x -f -F json "$id")
    has '"job_state" : "F"' "$json"
    has '"Exit_status" : 3' "$json"
    has pro-forms "$(qstat -H -w)"
    lacks pro-forms "$(qstat -w)"
    has '"short" : {' "$(qstat -Q -f -F json)"
}

test_lsf_tells_its_folders_and_chosen_fields() {
    is 'ok head 4' "$(lsclusters | awk 'NR == 2 { print $2, $3, $5 }')"
    is 'short Open:Active' "$(bqueues -noheader -o 'queue_name status' short)"
    is n04,2 "$(bhosts -noheader -o 'host_name max delimiter=","' n04)"
    has '"HOST_NAME":"n04"' "$(bhosts -o host_name -json n04)"
    A=1 B=2 C=3 bsub -K -o /dev/null -env A -env B 'echo "$A$B$C" >given; ls "$LSF_BINDIR/bsub" "$LSF_LIBDIR/libdrmaa.so.1" >found'
    is 12 "$(<given)"
    is 2 "$(wc -l <found)"
}
