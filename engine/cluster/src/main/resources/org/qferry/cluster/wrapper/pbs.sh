# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with the other parts.
#
# Torque's part of the job wrapper.

qf_full_id=$qf_number${qf_index:+[$qf_index]}.$qf_server
qf_path_index=$qf_index
qf_output_umask=${qf_umask_asked:-077}

# What -k keeps can be read while the job runs. With -j eo, the one file is that of stderr.
qf_is_written_in_place() {
    if [[ $1 == stderr || $qf_written_join == eo ]]; then [[ $qf_written_keep == *e* ]]; else [[ $qf_written_keep == *o* ]]; fi
}

qf_export_variables() {
    qf_list_hosts
    export ENVIRONMENT=BATCH PBS_ENVIRONMENT=PBS_BATCH
    if qf_is_interactive; then PBS_ENVIRONMENT=PBS_INTERACTIVE; fi
    export HOME=$qf_home USER=$qf_user LOGNAME=$qf_user SHELL=${qf_shell:-$qf_own_shell}
    export PBS_JOBID=$qf_full_id PBS_JOBNAME=$qf_name${qf_index:+-$qf_index} PBS_QUEUE=${QFERRY_QUEUE:-$SLURM_JOB_PARTITION}
    export PBS_NODENUM=0 PBS_TASKNUM=1 PBS_VNODENUM=0 PBS_VERSION=TORQUE-6.1.3
    export PBS_NP=${#qf_hosts[@]} PBS_NUM_NODES=$qf_nodes_asked PBS_NUM_PPN=$qf_tasks_per_node
    export PBS_NODEFILE=$qf_files/hosts PBS_GPUFILE=$qf_files/gpus
    export PBS_O_HOST=$qf_submit_host PBS_O_QUEUE=$qf_first_queue PBS_O_SERVER=$qf_server
    export PBS_O_WORKDIR=$qf_work_directory
    # -V may have passed on those of the job that submitted this one.
    unset PBS_O_INITDIR PBS_WALLTIME PBS_ARRAYID PBS_ARRAY_INDEX
    # Torque does not tidy the path that -d gives.
    case $qf_written_directory in
        '' | *[\$~]*) [[ -z $qf_start_directory_asked ]] || export PBS_O_INITDIR=$qf_start_directory ;;
        /*) export PBS_O_INITDIR=$qf_written_directory ;;
        *) export PBS_O_INITDIR=$qf_submit_directory/$qf_written_directory ;;
    esac
    [[ -z $qf_walltime ]] || export PBS_WALLTIME=$qf_walltime
    # The second is PBS Pro's name for it.
    [[ -z $qf_index ]] || export PBS_ARRAYID=$qf_index PBS_ARRAY_INDEX=$qf_index
    [[ -z $qf_is_pbs_pro ]] || qf_export_pbs_pro_variables
}

# PBS_NCPUS and PBS_JOBFS are those of NCI's PBS Pro, whose scripts are widely copied.
qf_export_pbs_pro_variables() {
    local parent=${TMPDIR:-/var/tmp}
    # -V may have passed on the scratch directory of the job that submitted this one.
    [[ -d $parent && -w $parent && $parent != "${PBS_JOBFS-}" ]] || parent=/var/tmp
    export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$qf_cpus_per_task}
    export NCPUS=$qf_cpus_per_task PBS_NCPUS=$qf_cpus_asked
    export TMPDIR=$parent/pbs.$qf_number${qf_index:+.$qf_index}.$qf_submitted
    export PBS_JOBFS=$TMPDIR
}

# Others can write to its parent.
qf_has_scratch() { [[ -n $qf_is_pbs_pro && -d $PBS_JOBFS && -O $PBS_JOBFS && ! -L $PBS_JOBFS ]]; }

qf_make_scratch() {
    [[ -n $qf_is_pbs_pro ]] || return 0
    command -p mkdir -m 700 -- "$PBS_JOBFS" 2>/dev/null
    qf_has_scratch || qf_fail_setup "it cannot make its scratch directory, $PBS_JOBFS"
}

# What could not be staged out is the only copy.
qf_clean_up() {
    qf_remove_staged
    [[ -n ${qf_unstaged-} ]] || ! qf_has_scratch || command -p rm -rf --one-file-system -- "$PBS_JOBFS"
}

# qf_mail_torque LINE...
qf_mail_torque() {
    printf '%s\n' "PBS Job Id: $PBS_JOBID" "Job Name:   $PBS_JOBNAME" "Exec host:  $qf_node" "$@" |
        qf_mail "PBS JOB $PBS_JOBID"
}

qf_start() {
    local gpus
    qf_write_list PBS_NODEFILE '%s\n' "${qf_hosts[@]}"
    read -ra gpus <<<"$QFERRY_GPUS"
    qf_write_list PBS_GPUFILE '%s-gpu%s\n' "${gpus[@]}"
    # To Torque, -W umask is only about the output files.
    if [[ -n $qf_is_pbs_pro ]]; then umask "$qf_output_umask"; else umask 077; fi
    qf_make_scratch
    if ! qf_copy_in; then
        if qf_wants_mail abort; then qf_mail_torque 'File stage in failed. The job will be tried again later.' "$(<"$qf_spool/notes")"; fi
        qf_give_up_for_now
    fi
    if qf_wants_mail begin; then qf_mail_torque 'Begun execution'; fi
    qf_enter_start_directory
    qf_is_interactive || qf_write_to_copiers
    qf_run_prologue
    command -v "$SHELL" >/dev/null || { echo "PBS: exec of shell '$SHELL' failed" >&2; exit 254; }
    qf_log_in "$SHELL"
}

qf_script() {
    # Torque limits each process to the whole job's memory, but only if the job is on one host.
    if [[ -n $qf_job_memory_kb ]] && ((${#qf_slots[@]} == 2)); then
        qf_limits=(-d "$qf_job_memory_kb" -m "$qf_job_memory_kb" "${qf_limits[@]}")
    fi
    qf_become_script "${qf_shell:-$qf_own_shell}"
}

qf_finish() {
    local complaints=stdout exit_status=$qf_status
    [[ -z $qf_stderr ]] || complaints=stderr
    [[ $qf_how != signal ]] || exit_status=$((256 + qf_code))
    case $qf_cause in
        setup-failed) exit_status=-2 ;;
        time-limit)
            exit_status=-11
            echo "=>> PBS: job killed: walltime $((qf_ended - QFERRY_STARTED)) exceeded limit $qf_walltime"
            ;;
        memory-limit)
            exit_status=-10
            echo "=>> PBS: job killed: mem job total $qf_peak_kb kb exceeded limit $qf_memory_kb kb"
            ;;
    esac >>"$qf_spool/$complaints"

    if [[ $qf_cause != setup-failed && $qf_how != none ]]; then
        qf_run_epilogue "$exit_status" >>"$qf_spool/stdout" 2>>"$qf_spool/$complaints"
        qf_copy_out remove || qf_mail_torque 'Post job file processing error' "$(<"$qf_spool/notes")"
    fi
    if ! qf_is_interactive && [[ $qf_cause != setup-failed ]]; then
        qf_deliver stdout "$qf_stdout" "$qf_stdout_appends"
        [[ -z $qf_stderr ]] || qf_deliver stderr "$qf_stderr" "$qf_stderr_appends"
    fi
    if [[ $qf_cause != by-itself ]] && qf_wants_mail abort; then
        qf_mail_torque "Aborted by PBS Server: $qf_cause" "Exit_status=$exit_status"
    elif qf_wants_mail end; then
        qf_mail_torque 'Execution terminated' "Exit_status=$exit_status"
    fi
}
