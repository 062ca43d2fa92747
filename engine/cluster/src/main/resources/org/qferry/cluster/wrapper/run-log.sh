# shellcheck shell=bash disable=SC2154  # The qf_ variables are shared with batch.sh.
#
# Tells the login nodes what happens to a job on its node. RunLog.java gives the lines. They go beside
# the job's record; failing that, into a spare folder; and failing that, into the job's comment.

qf_lines=() qf_log_folders=() qf_unpublished='' qf_marks_read=0

# Others may be able to write to its parent.
qf_make_private_folder() {
    command -p mkdir -- "$1" 2>/dev/null
    [[ -d $1 && -O $1 && ! -L $1 ]]
}

qf_add_to_log() { { printf '%s\n' "$@" >>"${qf_log_folders[0]}/$qf_tag${qf_index:+.$qf_index}.run"; } 2>/dev/null; }

qf_log() {
    [[ $1 == use\ * ]] || qf_lines+=("$1") qf_unpublished=yes
    ((${#qf_log_folders[@]})) && ! qf_add_to_log "$1" || return 0
    while qf_log_folders=("${qf_log_folders[@]:1}") && ((${#qf_log_folders[@]})); do
        qf_make_private_folder "${qf_log_folders[0]}" && qf_add_to_log '!' "${qf_lines[@]}" && return
    done
}

qf_log_start() {
    qf_log_folders=("$qf_folder/jobs" "${qf_spare_folders[@]}")
    # An earlier start may have left half a line, which must not pass for a whole one.
    ((qf_attempt == 0)) || qf_add_to_log '!'
    qf_log "start $qf_attempt $QFERRY_STARTED $SLURM_JOB_ID $qf_pid $SLURM_JOB_PARTITION $QFERRY_SLOTS"
    [[ -r $qf_record.job ]] || qf_log "no-orders $qf_attempt"
}

# Passes on what the wrapper says of the job's output.
qf_log_marks() {
    local marks mark
    mapfile -s "$qf_marks_read" marks 2>/dev/null <"$qf_spool/marks" || return 0
    for mark in "${marks[@]}"; do
        [[ $mark == *$'\n' ]] || break
        ((++qf_marks_read))
        [[ $mark != target\ * && $mark != place\ * ]] || qf_log "mark $qf_attempt ${mark%$'\n'}"
    done
}

# If no file takes the log, the comment gets its first line and as many of its last as Slurm allows.
qf_publish_log() {
    [[ ${#qf_log_folders[@]} == 0 && -n $qf_unpublished ]] || return 0
    local LC_ALL=C at words head tail=''
    read -ra words <<<"${qf_lines[0]}"
    head="$qf_comment |${qf_lines[0]}"
    ((${#head} < 300)) || head="$qf_comment |${words[*]:0:8}"
    head+="|no-orders $qf_attempt"
    for ((at = ${#qf_lines[@]} - 1; at > 0; at--)); do
        ((${#head} + ${#tail} + ${#qf_lines[at]} >= 1000)) || tail="|${qf_lines[at]//|/\\x7c}$tail"
    done
    qf_unpublished=''
    qf_slurm scontrol update "JobId=$QFERRY_JOB_NUMBER${qf_index:+_$qf_index}" "Comment=$head$tail"
}
