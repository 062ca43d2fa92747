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
    # A carried array's elements are called what those before them were: Openlava's name has all the indexes.
    [[ -z $qf_old_number || $qf_written_name != *\[* ]] || LSB_JOBNAME=$qf_written_name
    export LSB_MCPU_HOSTS="${qf_slots[*]} " LSB_DJOB_HOSTFILE=$qf_files/hosts
    export LSB_DJOB_NUMPROC=${#qf_hosts[@]} LSB_MAX_NUM_PROCESSORS=${#qf_hosts[@]}
    export LSB_SUB_HOST=$qf_submit_host LS_SUBCWD=$qf_start_directory
    export LSB_PROJECT_NAME=${qf_account:-default} LSB_JOB_EXECUSER=$qf_user
    # An LSF job's own commands come first in QFERRY_PATH.
    export LSF_BINDIR=${QFERRY_PATH%%:*} LSF_ENVDIR=${LSF_ENVDIR:-$QFERRY_HOME/etc}
    export LSF_SERVERDIR=${LSF_BINDIR%/*/*}/libexec LSF_LIBDIR=${LSF_BINDIR%/*/*}/lib/lsf LSF_CONFDIR=${LSF_CONFDIR:-$LSF_ENVDIR}
    # Linux would refuse to run any program with a variable of over 128 KB.
    local hosts=${qf_hosts[*]}
    ((${#hosts} > 100000)) || export LSB_HOSTS=$hosts
    [[ -z $qf_written_stdout ]] || export LSB_OUTPUTFILE=$qf_written_stdout
    [[ -z $qf_written_stderr ]] || export LSB_ERRORFILE=$qf_written_stderr
    [[ -z $qf_written_requirements ]] || export LSB_EFFECTIVE_RSRCREQ=$qf_written_requirements
    [[ -z $qf_output_directory ]] || export LSB_OUTDIR=$qf_output_directory
    [[ -z $qf_index ]] || qf_export_range
    if qf_is_interactive; then export LSB_INTERACTIVE=Y; fi
}

# Prints a line "HOST CPUS" for each host, with the job's CPUs there as the kernel lists them.
qf_list_cpus() {
    # shellcheck disable=SC2016  # Each task's shell expands it.
    local at report='while read -r key cpus; do [ "$key" != Cpus_allowed_list: ] || echo "${1:-$SLURMD_NODENAME} $cpus"; done </proc/self/status'
    if [[ -n ${QFERRY_JOB_FILES-} ]] && ((${#qf_slots[@]} > 2)); then
        PATH=$QFERRY_PATH:$PATH srun --overlap --whole --cpu-bind=none --input=none --ntasks-per-node=1 \
            --ntasks=$((${#qf_slots[@]} / 2)) /bin/sh -c "$report"
    else
        for ((at = 0; at < ${#qf_slots[@]}; at += 2)); do /bin/sh -c "$report" sh "${qf_slots[at]}"; done
    fi
}

# A line for each task: its host, and its CPUs there.
qf_write_affinity() {
    local host spans span cpu task own at lines=()
    local -A cpus
    while read -r host spans; do
        for span in ${spans//,/ }; do
            for ((cpu = ${span%-*}; cpu <= ${span#*-}; cpu++)); do cpus[$host]+=" $cpu"; done
        done
    done < <(qf_list_cpus)
    for ((at = 0; at < ${#qf_slots[@]}; at += 2)); do
        # shellcheck disable=SC2086  # Numbers.
        set -- ${cpus[${qf_slots[at]}]-}
        (($#)) || qf_fail_setup "its CPUs on ${qf_slots[at]} cannot be told"
        for ((task = 0; task < qf_slots[at + 1]; task++)); do
            own=''
            for ((cpu = task * qf_cpus_per_task; cpu < (task + 1) * qf_cpus_per_task; cpu++)); do own+=,${*:cpu % $# + 1:1}; done
            lines+=("${qf_slots[at]} ${own#,}")
        done
    done
    export LSB_AFFINITY_HOSTFILE=$qf_files/affinity
    qf_write_list LSB_AFFINITY_HOSTFILE '%s\n' "${lines[@]}"
}

qf_start() {
    local ranks
    qf_write_list LSB_DJOB_HOSTFILE '%s\n' "${qf_hosts[@]}"
    # They may be those of the job that submitted this one.
    unset LSB_AFFINITY_HOSTFILE LSB_DJOB_RANKFILE
    [[ $qf_written_requirements != *affinity* ]] || qf_write_affinity
    if [[ -n $qf_ranks ]]; then
        export LSB_DJOB_RANKFILE=$qf_files/ranks
        read -ra ranks <<<"$qf_ranks"
        qf_write_list LSB_DJOB_RANKFILE '%s\n' "${ranks[@]}"
    fi
    umask "$qf_umask"
    [[ -z $qf_start_directory_asked ]] || command -p mkdir -p -- "$qf_start_directory" 2>/dev/null
    [[ -z $qf_output_directory ]] || command -p mkdir -p -- "$qf_output_directory" 2>/dev/null ||
        qf_fail_setup "it cannot make $qf_output_directory"
    qf_enter_start_directory
    qf_copy_in || qf_fail_setup 'a file of -f cannot be copied'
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

qf_report() {
    local at hosts=() rule=------------------------------------------------------------
    for ((at = 0; at < ${#qf_slots[@]}; at += 2)); do
        if ((${#qf_hosts[@]} > 1)); then hosts+=("${qf_slots[at + 1]}*${qf_slots[at]}"); else hosts+=("${qf_slots[at]}"); fi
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
    [[ $qf_cause == setup-failed || $qf_how == none ]] || qf_copy_out keep
    qf_is_interactive && return
    if [[ $qf_cause == setup-failed || -n ${qf_unstaged-} ]]; then
        command -p grep . "$qf_spool/notes" >>"$qf_spool/$([[ -n $qf_stderr ]] && echo stderr || echo stdout)"
    fi
    qf_subject="Job $qf_full_id: <$LSB_JOBNAME> "
    if ((qf_status == 0)); then qf_subject+=Done; else qf_subject+=Exited; fi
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
        if ((qf_status)) && qf_wants_mail abort; then qf_report | qf_mail "$qf_subject"; fi
    fi
}
