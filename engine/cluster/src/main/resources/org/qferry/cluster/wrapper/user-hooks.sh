# shellcheck shell=bash disable=SC2154  # The qf_ variables are shared with the other parts.
#
# A Torque job's own prologue and epilogue. They run as its owner, and write to its output.

# As Torque does, runs only a program that nobody else could have changed.
qf_is_own_program() {
    [[ -f $1 && -O $1 && -r $1 && -x $1 ]] && ((!(8#$(command -p stat -L -c %a -- "$1") & 8#022)))
}

# qf_run_hook PROGRAM ARGUMENT...: Torque gives it five minutes.
qf_run_hook() {
    (cd "$qf_home" 2>/dev/null || cd /
        exec "$(command -pv timeout)" --foreground -k 5 300 "$1" "$PBS_JOBID" "$qf_user" "$(command -p id -gn)" "$PBS_JOBNAME" "${@:2}") </dev/null
}

# A status of 1 ends the job, and any other failure has it wait again.
qf_run_prologue() {
    qf_mark "session $$"
    [[ -n $qf_prologue ]] || return 0
    qf_is_own_program "$qf_prologue" || qf_fail_setup "its prologue, $qf_prologue, is not a program that only its owner can write"
    qf_run_hook "$qf_prologue" "$qf_written_resources" "$PBS_QUEUE" "$qf_account" "$qf_files/script"
    case $? in
        0) ;;
        1) qf_fail_setup 'its prologue exited with status 1' ;;
        *) qf_give_up_for_now ;;
    esac
}

qf_clock_time() { printf %02d:%02d:%02d $(($1 / 3600)) $(($1 / 60 % 60)) $(($1 % 60)); }

# qf_run_epilogue EXIT_STATUS
qf_run_epilogue() {
    local session used
    [[ -n $qf_epilogue ]] || return 0
    if ! qf_is_own_program "$qf_epilogue"; then
        echo "the job's epilogue, $qf_epilogue, did not run: it is not a program that only its owner can write" >>"$qf_spool/notes"
        return
    fi
    session=$(command -p grep '^session ' "$qf_spool/marks")
    used="cput=$(qf_clock_time $((qf_cpu_ms / 1000))),mem=${qf_peak_kb}kb,vmem=${qf_peak_kb}kb"
    used+=",walltime=$(qf_clock_time $((qf_ended - QFERRY_STARTED)))"
    qf_run_hook "$qf_epilogue" "${session#session }" "$qf_written_resources" "$used" "$PBS_QUEUE" "$qf_account" "$1" "$qf_files/script" ||
        echo "the job's epilogue exited with status $?" >>"$qf_spool/notes"
}
