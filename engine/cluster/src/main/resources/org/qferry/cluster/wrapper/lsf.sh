# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with the other parts.
#
# Openlava's part of the job wrapper.

qf_full_id=$qf_number${qf_index:+[$qf_index]}
qf_path_index=${qf_index:-0}

# qf_ranges has a first, a last and a step for each of the array's ranges.
qf_export_range() {
    local at
    for ((at = 0; at < ${#qf_ranges[@]}; at += 3)); do
        set -- "${qf_ranges[@]:at:3}"
        ((qf_index < $1 || qf_index > $2 || (qf_index - $1) % $3)) || break
    done
    export LSB_JOBINDEX_END=$2 LSB_JOBINDEX_STEP=$3
}

qf_export_variables() {
    qf_list_hosts
    export HOME=$qf_home USER=$qf_user LOGNAME=$qf_user
    export LSB_JOBID=$qf_number LSB_BATCH_JID=$qf_full_id LSB_JOBINDEX=$qf_path_index
    export LSB_JOBNAME=$qf_name${qf_index:+[$qf_index]} LSB_QUEUE=${QFERRY_QUEUE:-$SLURM_JOB_PARTITION}
    export LSB_MCPU_HOSTS="${qf_slots[*]} " LSB_DJOB_HOSTFILE=$qf_files/hosts
    export LSB_DJOB_NUMPROC=${#qf_hosts[@]} LSB_MAX_NUM_PROCESSORS=${#qf_hosts[@]}
    export LSB_SUB_HOST=$qf_submit_host LS_SUBCWD=$qf_start_directory
    export LSB_PROJECT_NAME=${qf_account:-default} LSB_JOB_EXECUSER=$qf_user
    # Linux would refuse to run any program with a variable of over 128 KB.
    local hosts=${qf_hosts[*]}
    ((${#hosts} > 100000)) || export LSB_HOSTS=$hosts
    [[ -z $qf_written_stdout ]] || export LSB_OUTPUTFILE=$qf_written_stdout
    [[ -z $qf_written_stderr ]] || export LSB_ERRORFILE=$qf_written_stderr
    [[ -z $qf_written_requirements ]] || export LSB_EFFECTIVE_RSRCREQ=$qf_written_requirements
    [[ -z $qf_index ]] || qf_export_range
    if qf_is_interactive; then export LSB_INTERACTIVE=Y; fi
}

qf_start() {
    qf_write_list LSB_DJOB_HOSTFILE '%s\n' "${qf_hosts[@]}"
    umask "$qf_umask"
    qf_enter "$qf_start_directory"
    if qf_wants_mail begin; then
        echo "Job <$qf_full_id> was dispatched to host <$qf_node>." | qf_mail "Job $qf_full_id: <$LSB_JOBNAME> Started"
    fi
    if [[ -r $qf_stdin ]]; then
        exec <"$qf_stdin"
    elif [[ -n $qf_stdin ]]; then
        echo "cannot read $qf_stdin, so the job had no input" >&2
    fi
    if qf_is_interactive; then exec 2>&1; else qf_write_to_copiers; fi
    [[ -z $qf_login_shell ]] || qf_log_in "$qf_login_shell"
    qf_script
}

qf_script() {
    # shellcheck disable=SC2016  # sh expands it. A command line's background children are waited for.
    qf_become_script /bin/sh -c '. "$0"; set -- $?; wait; exit "$1"'
}

qf_verdict() {
    if ((qf_status == 0)); then echo Done; else echo Exited; fi
}

qf_report() {
    local at hosts=() rule=------------------------------------------------------------
    for ((at = 0; at < ${#qf_slots[@]}; at += 2)); do
        if ((qf_slots[at + 1] > 1)); then hosts+=("${qf_slots[at + 1]}*${qf_slots[at]}"); else hosts+=("${qf_slots[at]}"); fi
    done
    echo "Job <$LSB_JOBNAME> was submitted from host <$qf_submit_host> by user <$qf_user>."
    echo "Job was executed on host(s) <${hosts[0]}>, in queue <$LSB_QUEUE>, as user <$qf_user>."
    ((${#hosts[@]} == 1)) || printf '                            <%s>\n' "${hosts[@]:1}"
    echo "<$qf_home> was used as the home directory."
    echo "<$PWD> was used as the working directory."
    printf 'Started at %(%a %b %e %H:%M:%S %Y)T\n' "$QFERRY_STARTED"
    printf 'Results reported at %(%a %b %e %H:%M:%S %Y)T\n' "$qf_ended"
    printf '\nYour job looked like:\n\n%s\n# LSBATCH: User input\n' "$rule"
    command -p cat -- "$qf_files/script"
    printf '\n%s\n\n' "$rule"
    if ((qf_status == 0)); then echo 'Successfully completed.'; else echo "Exited with exit code $qf_status."; fi
    printf '\nResource usage summary:\n\n    CPU time   : %6d.%02d sec.\n' $((qf_cpu_ms / 1000)) $((qf_cpu_ms % 1000 / 10))
    printf '    Max Memory : %9d MB\n\n' $(((qf_peak_kb + 1023) / 1024))
}

qf_before_output() {
    qf_report
    printf 'The output (if any) follows:\n\n'
}

qf_after_output() {
    [[ -z $qf_stderr ]] || printf '\n\nPS:\n\nRead file <%s> for stderr output of this job.\n\n' "${qf_stderr#"$qf_start_directory"/}"
}

qf_before_output_in_file() {
    printf 'Sender: OpenLava System <root@%s>\nSubject: %s\n\n' "$qf_node" "$qf_subject"
    qf_before_output
}

qf_mail_output() {
    qf_close_stream stdout
    [[ -n $qf_mail_program ]] && { qf_before_output && command -p cat -- "$qf_file" && qf_after_output; } | qf_mail "$qf_subject"
}

# A directory receives JOBID.out or JOBID.err.
qf_name_outputs() {
    [[ ! -d $qf_stdout ]] || qf_stdout=${qf_stdout%/}/$qf_number${qf_index:+.$qf_index}.out
    [[ ! -d $qf_stderr ]] || qf_stderr=${qf_stderr%/}/$qf_number${qf_index:+.$qf_index}.err
}

qf_finish() {
    qf_is_interactive && return
    qf_subject="Job $qf_full_id: <$LSB_JOBNAME> $(qf_verdict)"
    CDPATH='' cd -- "$qf_start_directory" 2>/dev/null || cd /tmp || return
    # A final slash makes the directory, and then the path has its file's name already.
    [[ $qf_written_stdout != */ ]] || command -p mkdir -p -- "${qf_stdout%/*}" 2>/dev/null
    [[ $qf_written_stderr != */ ]] || command -p mkdir -p -- "${qf_stderr%/*}" 2>/dev/null
    qf_name_outputs
    [[ -z $qf_stderr ]] || qf_deliver stderr "$qf_stderr" "$qf_stderr_appends"
    if [[ -z $qf_stdout ]]; then
        if qf_is_followed || qf_mail_output; then qf_set_handled stdout; fi
        return
    fi
    # With one file for both streams, what stderr just wrote there must stay.
    [[ $qf_stdout != "$qf_stderr" ]] || qf_stdout_appends=yes
    if qf_wants_mail end; then
        qf_deliver stdout "$qf_stdout" "$qf_stdout_appends"
        qf_report | qf_mail "$qf_subject"
    else
        qf_deliver stdout "$qf_stdout" "$qf_stdout_appends" qf_before_output_in_file qf_after_output
    fi
}
