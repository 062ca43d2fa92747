# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with the other parts.
#
# Slurm's part of the job wrapper. Slurm's own variables come from whoever starts it.

qf_full_id=$qf_number${qf_index:+_$qf_index}
qf_path_index=${qf_index:-4294967294} # What Slurm writes for %a outside an array.

qf_export_variables() {
    export HOME=${HOME:-$qf_home} USER=${USER:-$qf_user} LOGNAME=${LOGNAME:-$qf_user}
}

# qf_open_output PATH APPEND
qf_open_output() {
    if [[ -n $2 ]]; then : >>"$1"; else : >"$1"; fi 2>/dev/null && return
    echo "the job did not run, because it cannot write to $1" >&2
    exit 1
}

qf_start() {
    umask "$qf_umask"
    qf_enter "$qf_start_directory"
    if qf_wants_mail begin; then qf_mail "Slurm Job_id=$qf_full_id Name=$qf_name Began" </dev/null; fi
    qf_is_interactive && qf_script
    qf_open_output "$qf_stdout" "$qf_stdout_appends"
    [[ -z $qf_stderr ]] || qf_open_output "$qf_stderr" "$qf_stderr_appends"
    if [[ -n $qf_stdin ]]; then
        [[ -r $qf_stdin ]] || { echo "the job did not run, because it cannot read $qf_stdin" >&2; exit 1; }
        exec <"$qf_stdin"
    fi
    if qf_is_followed; then qf_write_to_copiers; else exec >>"$qf_stdout" 2>>"${qf_stderr:-$qf_stdout}"; fi
    [[ -z $qf_login_shell ]] || qf_log_in "$qf_login_shell"
    qf_script
}

qf_script() {
    qf_become_script /bin/sh
}

# Sets qf_state, and prints what slurmstepd would add to the job's stderr.
qf_last_words() {
    local cancelled
    printf -v cancelled 'slurmstepd: error: *** JOB %s ON %s CANCELLED AT %(%FT%T)T' "$SLURM_JOB_ID" "$qf_node" "$qf_ended"
    case $qf_cause in
        cancelled) qf_state=CANCELLED && echo "$cancelled ***" ;;
        time-limit) qf_state=TIMEOUT && echo "$cancelled DUE TO TIME LIMIT ***" ;;
        memory-limit)
            qf_state=OUT_OF_MEMORY
            echo "slurmstepd: error: Job $SLURM_JOB_ID exceeded memory limit ($qf_peak_kb KB > $qf_memory_kb KB), being killed"
            ;;
        *) if ((qf_status == 0)); then qf_state=COMPLETED; else qf_state=FAILED; fi ;;
    esac
}

qf_finish() {
    local complaints=${qf_stderr:-$qf_stdout}
    if qf_is_followed; then complaints=$qf_spool/stdout; fi
    if qf_is_followed && [[ -n $qf_stderr ]]; then complaints=$qf_spool/stderr; fi
    if qf_is_interactive || [[ ! -w $complaints ]]; then complaints=/dev/null; fi
    qf_last_words >>"$complaints"
    if qf_is_followed; then
        qf_deliver stdout "$qf_stdout" yes
        [[ -z $qf_stderr ]] || qf_deliver stderr "$qf_stderr" yes
    fi

    local subject="Slurm Job_id=$qf_full_id Name=$qf_name" details="Run time $((qf_ended - QFERRY_STARTED)) s, $qf_state, ExitCode $qf_status"
    if [[ $qf_state != COMPLETED ]] && qf_wants_mail abort; then
        qf_mail "$subject Failed, $details" </dev/null
    elif qf_wants_mail end || { [[ $qf_state == TIMEOUT ]] && qf_wants_mail time_limit; }; then
        qf_mail "$subject Ended, $details" </dev/null
    fi
}
