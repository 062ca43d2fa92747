# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with the other parts.
#
# The part of the job wrapper that all dialects share. A wrapper is the job's settings, this file,
# spooling.sh, delivery.sh, one dialect's file and a call of qf_main. It runs as the job's owner, in phases:
#
#   spool    starts the copiers of the job's output, outside the job
#   start    sets the job's world up, and becomes the script
#   script   the rest of that, if a login shell had to come between
#   finish   delivers the output, after every process of the job has gone
#
# Whoever starts it says where the job is: QFERRY_SPOOL, QFERRY_JOB_NUMBER, QFERRY_JOB_INDEX,
# QFERRY_SLOTS ("host count ..."), QFERRY_GPUS ("host index ..."), QFERRY_STARTED and QFERRY_PATH.
# On Slurm, QFERRY_JOB_FILES is a folder that all the job's nodes see, and QFERRY_UNDELIVERED starts
# the names of output that is kept. The wrapper's own stderr is kept with the job as notes.

export -n SHELLOPTS BASHOPTS
qf_spool=$QFERRY_SPOOL
qf_files=${QFERRY_JOB_FILES:-$qf_spool}
qf_number=${qf_old_number:-$QFERRY_JOB_NUMBER}
qf_index=$QFERRY_JOB_INDEX
read -ra qf_slots <<<"$QFERRY_SLOTS"
qf_node=${qf_slots[0]}

# Sets qf_hosts to a host's name for each slot.
qf_list_hosts() {
    local at copy
    qf_hosts=()
    for ((at = 0; at < ${#qf_slots[@]}; at += 2)); do
        for ((copy = 0; copy < qf_slots[at + 1]; copy++)); do qf_hosts+=("${qf_slots[at]}"); done
    done
}

qf_is_followed() { [[ -n $qf_followed ]]; }
qf_is_interactive() { [[ -n $qf_interactive ]]; }

qf_set_limits() {
    local at
    for ((at = 0; at < ${#qf_limits[@]}; at += 2)); do
        ulimit "${qf_limits[at]}" "${qf_limits[at + 1]}" 2>/dev/null ||
            echo "ulimit ${qf_limits[*]:at:2} is above what this machine allows, and was not set" >>"$qf_spool/notes"
    done
}

# qf_enter_start_directory: a job that asked for it does not run elsewhere.
qf_enter_start_directory() {
    [[ -z $qf_start_directory_asked ]] || CDPATH='' cd -- "$qf_start_directory" 2>/dev/null ||
        qf_fail_setup "it cannot enter $qf_start_directory"
    qf_enter "$qf_start_directory"
}

# qf_enter DIRECTORY: as the old systems do, falls back on /tmp rather than fail the job.
qf_enter() {
    CDPATH='' cd -- "$1" 2>/dev/null && return
    echo "cannot enter $1, so the job ran in /tmp" >>"$qf_spool/notes"
    cd /tmp || exit
}

# qf_write_list VARIABLE FORMAT [WORD...]: writes the file that the variable names, or else one in the spool.
qf_write_list() {
    local text=''
    # shellcheck disable=SC2059  # It is a format.
    (($# == 2)) || printf -v text "$2" "${@:3}"
    { printf %s "$text" >"${!1}"; } 2>/dev/null && return
    printf -v "$1" %s "$qf_spool/${!1##*/}"
    printf %s "$text" >"${!1}"
}

# A dialect's file may say otherwise, and so may staging.sh and user-hooks.sh.
qf_copy_in() { :; }
qf_copy_out() { :; }
qf_remove_staged() { :; }
qf_run_prologue() { :; }
qf_run_epilogue() { :; }
qf_clean_up() { :; }
qf_name_outputs() { :; }
qf_is_written_in_place() { false; }
qf_output_umask=$qf_umask

# qf_log_in SHELL: goes on to the script phase through a login shell. The line suits sh and csh.
qf_log_in() {
    # shellcheck disable=SC2016  # The login shell expands it.
    exec -l "$1" -c 'exec /bin/bash -p "$QFERRY_SPOOL/wrapper" script'
}

# qf_become_script [INTERPRETER...]: the interpreter is for a script with no #! line.
qf_become_script() {
    # Here, because a login shell may have replaced the PATH.
    export PATH=$QFERRY_PATH:${PATH:-/usr/local/bin:/usr/bin:/bin}
    qf_run_before
    qf_set_limits
    [[ -z $qf_has_interpreter ]] || set --
    if [[ -n $qf_argument_line ]]; then
        # Torque has the job's shell read them. The quotes suit sh and csh.
        local word line=''
        for word in "$@" "$qf_files/script"; do line+="'${word//\'/\'\\\'\'}' "; done
        exec "$SHELL" -c "$line$qf_argument_line"
    fi
    exec "$@" "$qf_files/script" "${qf_arguments[@]}"
}

# For when a command that must come before the script has failed: the job goes back to wait.
qf_give_up_for_now() {
    qf_mark not-ready
    exit 1
}

# qf_fail_setup CAUSE: the job ends, and its script has not run.
qf_fail_setup() {
    echo "the job did not run, because $1" >>"$qf_spool/notes"
    qf_mark setup-failed
    exit 1
}

qf_is_marked() { [[ $qf_cause == by-itself && $(<"$qf_spool/marks")$'\n' == *$'\n'$1$'\n'* ]]; }

# What was changed after the job had been submitted.
qf_apply_alterations() {
    local entry
    unset -v "${qf_dropped_variables[@]}" 2>/dev/null
    # shellcheck disable=SC2163  # It is NAME=VALUE.
    for entry in "${qf_altered_variables[@]}"; do export "$entry"; done
}

# qf_run_queues_command LINE: it runs as the job's owner, in /tmp, and its output is not the job's.
qf_run_queues_command() {
    [[ -z $1 ]] || (cd /tmp && exec /bin/sh -c "$1") </dev/null >/dev/null 2>&1
}

qf_run_before() {
    qf_run_queues_command "$qf_queue_before" || qf_give_up_for_now
    [[ -z $qf_nice ]] || command -p renice "$qf_nice" -p $$ >/dev/null 2>&1 ||
        echo "the queue's nice value, $qf_nice, is not open to the job's owner, and was not set" >>"$qf_spool/notes"
    [[ -z $qf_before ]] || /bin/sh -c "$qf_before" </dev/null || qf_give_up_for_now
}

# qf_run_after WAIT_STATUS
qf_run_after() {
    [[ -n $qf_after$qf_queue_after ]] || return 0
    export LSB_JOBEXIT_STAT=$1 PATH=$QFERRY_PATH:${PATH:-/usr/local/bin:/usr/bin:/bin}
    umask "$qf_umask"
    [[ -z $qf_after ]] || (qf_enter "$qf_start_directory" && exec /bin/sh -c "$qf_after") </dev/null >/dev/null 2>&1 ||
        echo "the job's command for after its end failed with status $?" >&2
    qf_run_queues_command "$qf_queue_after" || echo "the queue's command for after a job failed with status $?" >&2
}

# A start that was given up has no output to deliver, but the queue may have something to undo.
qf_finish_all() {
    local stream
    if qf_is_marked not-ready; then
        for stream in stdout stderr; do
            qf_close_stream $stream
            # What a start that was lost has written stays for the next.
            command -p grep -qx "resumed $stream" "$qf_spool/marks" || qf_discard $stream
        done
        qf_after='' LSB_JOBPEND=1 qf_run_after 0
    else
        ! qf_is_marked setup-failed || qf_cause=setup-failed
        umask "$qf_output_umask"
        qf_finish
        qf_clear_spool_files
        qf_run_after $((qf_status << 8))
    fi
    qf_clean_up
}

qf_wants_mail() { [[ " ${qf_mail_on[*]} " == *" $1 "* ]]; }

# qf_mail SUBJECT, with the body on stdin.
qf_mail() {
    [[ -n $qf_mail_program ]] || return 1
    local subject=${1//[[:cntrl:]]/ } recipients
    printf -v recipients '%s,' "${qf_mail_to[@]}"
    if [[ -n $qf_mail_takes_subject ]]; then
        "$qf_mail_program" -s "$subject" "${recipients%,}"
    else
        { printf 'To: %s\nSubject: %s\n\n' "${recipients%,}" "$subject"; command -p cat; } |
            "$qf_mail_program" -oi -- "${qf_mail_to[@]}"
    fi >/dev/null || { echo "$qf_mail_program could not send the job's mail" >&2; return 1; }
}

qf_restore_locale() {
    if ((${#qf_locale[@]})); then LC_ALL=${qf_locale[0]}; else unset LC_ALL; fi 2>/dev/null
}

qf_main() {
    [[ $1 == spool || $1 == finish ]] || qf_restore_locale
    [[ $1 == script ]] || qf_apply_alterations
    qf_resolve_directories
    case $1 in
        spool)
            export LC_ALL=C
            qf_export_variables
            qf_resolve_paths
            qf_name_outputs
            qf_start_copiers
            ;;
        start)
            qf_export_variables
            qf_resolve_paths
            [[ -z $qf_command ]] || printf %s "$qf_command" >"$qf_files/script" || qf_fail_setup 'its new command cannot be written'
            qf_start
            ;;
        script)
            qf_resolve_paths
            qf_script
            ;;
        finish)
            # qf_how is code, signal or none. qf_status is what $? would be.
            read -r qf_cause qf_how qf_code qf_cpu_ms qf_peak_kb qf_ended_ms <<<"$2"
            qf_status=$qf_code qf_ended=$((qf_ended_ms / 1000))
            [[ $qf_how != signal ]] || qf_status=$((128 + qf_code))
            [[ $qf_how != none ]] || qf_status=1
            export LC_ALL=C
            qf_export_variables
            qf_resolve_paths
            qf_finish_all
            ;;
    esac
}
