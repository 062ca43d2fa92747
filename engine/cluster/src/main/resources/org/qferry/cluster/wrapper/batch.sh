# shellcheck shell=bash disable=SC2154  # The job's settings stand above this part.
#
# What Slurm runs on a job's first node. It stands in for the built-in engine's supervisor: it makes
# the spool, runs the wrapper's phases, keeps the time limit, and writes what happened in the run log
# (see run-log.sh). It needs bash, coreutils, util-linux and Slurm's own commands. It does not need
# the owner's home, which may be full, read-only or missing.
#
# Orders come as lines of the record's .orders file, announced by SIGURG. SIGPWR is a cancel
# that needs no file.

export -n SHELLOPTS BASHOPTS
qf_record=$qf_folder/jobs/$qf_tag
qf_index=${SLURM_ARRAY_TASK_ID-}
qf_attempt=${SLURM_RESTART_COUNT:-0}
qf_cause=by-itself qf_steps=() qf_next_step=0 qf_sent=' ' qf_cpu_ms=0 qf_peak_kb=0
qf_woken='' qf_cancelled='' qf_terminated='' qf_pid=0

qf_slurm() { "$qf_slurm_bin$1" "${@:2}" </dev/null 2>/dev/null; }

# Sets qf_now, in milliseconds since this node started.
qf_look_at_clock() {
    read -r qf_now _ </proc/uptime
    qf_now=$((10#${qf_now/./} * 10))
}

# Gives back the variables that sbatch was not to see, and takes away those that only it needed.
qf_restore_variables() {
    local name
    unset QFERRY_BACKEND "${qf_only_for_sbatch[@]}"
    for name in "${!QFERRY_KEPT_@}"; do
        export "${name#QFERRY_KEPT_}=${!name}"
        unset "$name"
    done
}

# The spool is on this node. Its files each get a first byte, and so a block, in case the disk fills.
qf_make_spool() {
    local folder name
    for folder in /var/tmp /tmp "${TMPDIR:-/dev/shm}" /dev/shm "$qf_folder"; do
        qf_spool=$(command -p mktemp -d "$folder/.qferry.XXXXXXXX") || continue
        for name in marks notes status death; do echo >"$qf_spool/$name" || break; done &&
            qf_wrapper_text | qf_unpack "$qf_spool/wrapper" && { [[ -z $qf_followed ]] || : >"$qf_spool/followed"; } && return
        command -p rm -rf -- "$qf_spool"
    done 2>/dev/null
    qf_spool=''
    return 1
}

# The script and the node file go where the job's other nodes see them, if there is such a place.
qf_unpack_script() {
    local folder
    for folder in "$qf_folder" "${qf_spare_folders[@]}" "$qf_spool"; do
        qf_files=$folder/spool/$qf_tag${qf_index:+.$qf_index}
        [[ $folder == "$qf_folder" || $folder == "$qf_spool" ]] || qf_make_private_folder "$folder" || continue
        command -p mkdir -p -- "$qf_files" && qf_script_text | qf_unpack "$qf_files/script" && [[ -x $qf_files/script ]] && return
        command -p rm -f -- "$qf_files/script"
        command -p rmdir -- "$qf_files"
    done 2>/dev/null
    return 1
}

qf_give_up() {
    qf_log_start
    qf_log "note $qf_attempt the job did not run, because its script cannot be written to any disk of $HOSTNAME"
    qf_log "end $qf_attempt launch-failed none 0 0 0 $QFERRY_STARTED"
    qf_publish_log
    [[ -z $qf_spool ]] || command -p rm -rf -- "$qf_spool"
    exit 1
}

# qf_unpack FILE: the text on stdin has printf's escapes, and a line end that is not part of it.
qf_unpack() {
    local text LC_ALL=C
    text=$(command -p cat && echo .)
    printf %b "${text%?.}" >"$1" && command -p chmod 700 "$1"
}

# Sets qf_hosts to the hosts of a list.
qf_expand_hosts() {
    qf_hosts=("$1")
    [[ $1 != *[[,]* ]] || mapfile -t qf_hosts < <(qf_slurm scontrol show hostnames "$1")
}

# Sets qf_slots from Slurm's own count of tasks, so that the node file agrees with what MPI sees.
qf_find_slots() {
    local runs run copies at=0
    qf_expand_hosts "$SLURM_JOB_NODELIST"
    IFS=, read -ra runs <<<"$SLURM_TASKS_PER_NODE"
    qf_slots=()
    for run in "${runs[@]}"; do
        copies=1
        [[ ! $run =~ x([0-9]+) ]] || copies=${BASH_REMATCH[1]}
        while ((copies--)); do qf_slots+=("${qf_hosts[at++]}" "${run%%(*}"); done
    done
    # By planes, Slurm has given just the slots that were asked for.
    [[ ${#qf_uneven[@]} == 0 || (${SLURM_DISTRIBUTION-} == plane && -z ${SLURM_NTASKS_PER_NODE-}) ]] || qf_trim_slots
    qf_order_slots
}

# This host comes first, since it runs the script, and then those that the job named, in its order.
qf_order_slots() {
    local at host
    local -A tasks
    for ((at = 0; at < ${#qf_slots[@]}; at += 2)); do tasks[${qf_slots[at]}]=${qf_slots[at + 1]}; done
    qf_slots=()
    for host in "${SLURMD_NODENAME:-${qf_hosts[0]}}" "${qf_named_hosts[@]}" "${qf_hosts[@]}"; do
        [[ -z ${tasks[$host]-} ]] || qf_slots+=("$host" "${tasks[$host]}")
        tasks[$host]=''
    done
}

# Slurm has given every node room for the most that any needs. qf_uneven has three words for each
# kind of node that was asked for: how many, the tasks on each, and the host if it was named.
qf_trim_slots() {
    local at copy host counts=() unnamed=() next=0 tasks total=0
    local -A named
    for ((at = 0; at < ${#qf_uneven[@]}; at += 3)); do
        host=${qf_uneven[at + 2]}
        [[ -z $host ]] || named[$host]=${qf_uneven[at + 1]}
        for ((copy = 0; copy < qf_uneven[at]; copy++)); do [[ -n $host ]] || unnamed+=("${qf_uneven[at + 1]}"); done
    done
    qf_slots=()
    for host in "${qf_hosts[@]}"; do
        tasks=${named[$host]:-${unnamed[next++]:-1}}
        qf_slots+=("$host" "$tasks") counts+=("$tasks")
        ((total += tasks))
    done
    printf -v tasks %s, "${counts[@]}"
    export SLURM_TASKS_PER_NODE=${tasks%,} SLURM_NTASKS=$total SLURM_NPROCS=$total
    unset SLURM_NTASKS_PER_NODE
}

qf_find_gpus() {
    local line host span gpu spans
    qf_gpus=()
    [[ -n ${SLURM_JOB_GPUS-} ]] || return 0
    while IFS= read -r line; do
        [[ $line =~ ^\ +Nodes=([^ ]+)\ .*GRES=.*gpu[^\(]*\(IDX:([0-9,-]+)\) ]] || continue
        IFS=, read -ra spans <<<"${BASH_REMATCH[2]}"
        qf_expand_hosts "${BASH_REMATCH[1]}"
        for host in "${qf_hosts[@]}"; do
            for span in "${spans[@]}"; do
                for ((gpu = ${span%-*}; gpu <= ${span#*-}; gpu++)); do qf_gpus+=("$host" "$gpu"); done
            done
        done
    done < <(qf_slurm scontrol --details show job "$SLURM_JOB_ID")
}

# A server's socket reaches no other host, so the job's commands get a server of their own, in the job's folder.
qf_choose_home() {
    export QFERRY_HOME=$qf_home
    # A job that was sent by a job has that one's folder for its home.
    [[ ${HOSTNAME%%.*} != "${qf_submit_host%%.*}" || ${qf_home##*/spool/} =~ ^[0-9a-f]{16}(\.[0-9]+)?$ ]] || return 0
    QFERRY_HOME=$qf_files
    { printf '%s\n' "$qf_home_settings" >"$QFERRY_HOME/settings" && : >"$qf_spool/doorbell"; } 2>/dev/null
}

qf_launcher() { "${qf_path%%/commands/*}/libexec/qferry-launcher" "$@" </dev/null 3>&- 4>&-; }

# For a command that has the job's memory limits, within which Java might not start. See ask_supervisor in connect.c.
qf_start_server() {
    : >"$qf_spool/doorbell"
    QFERRY_SPOOL='' qf_launcher qferry status >"$qf_files/start" 2>&1 || command -p mv -f -- "$qf_files/start"{,-failed}
}

qf_stop_server() { [[ ! -S $qf_files/socket ]] || qf_launcher --no-start qferry stop >/dev/null 2>&1; }

qf_describe_job() {
    qf_find_slots
    qf_find_gpus
    printf -v QFERRY_STARTED '%(%s)T' -1
    export QFERRY_STARTED QFERRY_PATH=$qf_path QFERRY_SLOTS=${qf_slots[*]} QFERRY_GPUS=${qf_gpus[*]}
    export QFERRY_JOB_NUMBER=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID} QFERRY_JOB_INDEX=$qf_index
    export QFERRY_UNDELIVERED=$qf_folder/undelivered/$QFERRY_JOB_NUMBER${qf_index:+.$qf_index}.
    export QFERRY_QUEUE=$SLURM_JOB_PARTITION
    [[ $SLURM_JOB_PARTITION != "$qf_partition" ]] || QFERRY_QUEUE=$qf_queue
}

# Leaves the write ends of the pipes for stdout and stderr on descriptors 3 and 4.
qf_start_copiers() {
    [[ -n $qf_spools ]] || return 0
    command -p mkfifo "$qf_spool"/{out,err} || return
    # Neither end of a named pipe opens until the other is open.
    exec 5<>"$qf_spool/out" 6<>"$qf_spool/err"
    exec 3>"$qf_spool/out" 4>"$qf_spool/err"
    /bin/bash -p "$qf_spool/wrapper" spool 3<"$qf_spool/out" 4<"$qf_spool/err" 5>&- 6>&- </dev/null >/dev/null 2>>"$qf_spool/notes"
    exec 5>&- 6>&-
}

qf_become_wrapper() {
    exec "$(command -pv setsid)" /bin/bash -p "$qf_spool/wrapper" start </dev/null >/dev/null 2>>"$qf_spool/notes"
}

qf_signal_all() { kill "-$1" -- "-$qf_pid" || kill "-$1" "$qf_pid"; }

# Prints the script's process id, and ends when the script does. The script is in the foreground,
# since bash's wait can lose a status to a trapped signal. What bash says of a death by signal is
# the only way to tell that from an exit with the same number.
# The shell of a process substitution says nothing of it, but a subshell of that does.
qf_run_script() {
    local signals=(HUP INT QUIT USR1 USR2 ALRM TERM)
    trap : "${signals[@]}"
    (
        trap : "${signals[@]}"
        (
            echo "$BASHPID"
            qf_become_wrapper
        )
        echo $? 1<>"$qf_spool/status"
    ) 2>>"$qf_spool/death"
}

# qf_signal NUMBER script|all
qf_signal() {
    qf_sent+="$1 "
    if [[ $2 == script ]]; then kill "-$1" "$qf_pid"; else qf_signal_all "$1"; fi 2>/dev/null
}

# srun passes other signals on to its tasks, but cannot pass on the one that stops it.
qf_signal_steps() {
    local step
    for step in $(qf_slurm squeue --noheader --steps --jobs="$SLURM_JOB_ID" --format=%i); do
        [[ ! $step =~ \.[0-9]+$ ]] || qf_slurm scancel --signal="$1" "$step"
    done
}

# qf_end_script CAUSE [SIGNAL MILLISECONDS]...: each signal with the wait after it, and then SIGKILL.
qf_end_script() {
    qf_cause=$1 qf_steps=("${@:2}" 9 1000) qf_next_step=$qf_now
}

qf_take_step() {
    qf_signal "${qf_steps[0]}" all
    qf_signal 18 all # A stopped process would not see the first.
    qf_next_step=$((qf_now + qf_steps[1]))
    qf_steps=("${qf_steps[@]:2}")
}

# An order is a line "INDEX|all VERB ARGUMENT...". Those from before this start are not for it.
qf_obey() {
    local orders order whom verb first second
    mapfile -t -s "$qf_orders_read" orders 2>/dev/null <"$qf_record.orders" || return 0
    ((qf_orders_read += ${#orders[@]}))
    for order in "${orders[@]}"; do
        read -r whom verb first second <<<"$order"
        [[ $whom == all || $whom == "$qf_index" ]] || continue
        case $verb in
            cancel) qf_cancelled=${first:-yes} ;;
            limit) qf_walltime=$first qf_deadline=$qf_now ;;
            signal)
                qf_signal "$first" "$second"
                case $first in 18 | 19) qf_signal_steps "$first" ;; esac
                ;;
        esac
    done
}

# Sets qf_left to the seconds that Slurm still gives the job, or to nothing if it sets no end.
qf_ask_time_left() {
    local left
    left=$(qf_slurm squeue --noheader --states=all --jobs="$QFERRY_JOB_NUMBER${qf_index:+_$qf_index}" --format=%L)
    qf_left=''
    [[ $left != INVALID ]] || qf_left=0 # As it prints a time that has passed.
    [[ $left =~ ^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$ ]] || return 0
    set -- "${BASH_REMATCH[@]}"
    qf_left=$((((10#${3:-0} * 24 + 10#${5:-0}) * 60 + 10#$6) * 60 + 10#$7))
}

# Slurm counts whole minutes and looks twice a minute, so the exact limit is kept here. Slurm is
# asked first, since the job may have been suspended or given more time.
qf_check_deadline() {
    local rounding=$(((60 - qf_walltime % 60) % 60)) own=$((qf_started + qf_walltime * 1000))
    qf_ask_time_left
    if [[ -z $qf_left ]]; then
        qf_deadline=$((qf_now + 60000))
    elif ((qf_left > rounding + 1)); then
        qf_deadline=$((qf_now + (qf_left - rounding) * 1000))
    elif ((qf_now < own && own < qf_now + qf_left * 1000)); then
        qf_deadline=$own
    else
        qf_end_script time-limit "${qf_on_limit[@]}"
    fi
}

# Slurm's own --deadline would drop a job whose time limit reaches past it, and not end it then.
qf_is_past_end_time() {
    local now
    [[ -n $qf_end_time ]] && printf -v now '%(%s)T' -1 && ((now >= qf_end_time))
}

# qf_end_unrun CAUSE
qf_end_unrun() {
    qf_log_start
    qf_log "end $qf_attempt $1 none 0 0 0 $QFERRY_STARTED"
    qf_publish_log
    qf_tell_dependents dropped
    exit 1
}

# qf_warning has a signal, the seconds before the time limit at which it is due, and its recipients.
qf_warn_if_due() {
    if [[ -z $qf_walltime && -z ${qf_slurms_limit-} ]]; then
        qf_ask_time_left
        [[ -n $qf_left ]] || { qf_warning=() && return; }
        qf_slurms_limit=$qf_left
    fi
    ((qf_now >= qf_started + (${qf_walltime:-$qf_slurms_limit} - qf_warning[1]) * 1000)) || return 0
    if [[ ${qf_warning[2]} == steps ]]; then qf_signal_steps "${qf_warning[0]}"; else qf_signal "${qf_warning[0]}" "${qf_warning[2]}"; fi
    qf_warning=()
}

# Slurm kills this script too when KillWait is up, so the job gets only half of that.
qf_heed_slurm() {
    local cause=$qf_cause
    # Slurm has signalled the script's children too, and the script may have passed their status on.
    qf_terminated=heeded qf_sent+='15 '
    if [[ $cause == by-itself ]]; then
        qf_ask_time_left
        if [[ $qf_left == 0 ]]; then cause=time-limit; else cause=cancelled; fi
    fi
    qf_end_script "$cause" "$qf_after_slurms_term" $((qf_kill_wait * 500 - 400))
}

# Adds up the script's session, on this node.
qf_sample_usage() {
    local file line facts ticks=0 pages=0
    for file in /proc/[0-9]*/stat; do
        read -r line <"$file" || continue
        # shellcheck disable=SC2206  # Numbers, and one letter.
        facts=(${line##*) })
        [[ ${facts[3]} == "$qf_pid" ]] && ((ticks += facts[11] + facts[12] + facts[13] + facts[14], pages += facts[21]))
    done 2>/dev/null
    ((pages *= ${qf_page_kb:=$(($(command -p getconf PAGESIZE) / 1024))}))
    ((qf_cpu_ms = ticks * 10, qf_peak_kb = pages > qf_peak_kb ? pages : qf_peak_kb))
    qf_log "use $qf_attempt $qf_cpu_ms $qf_peak_kb"
    local age=$((qf_now - qf_started))
    qf_next_sample=$((qf_now + (age < 300000 ? age : 300000)))
}

qf_supervise() {
    local running earlier=()
    mapfile -t earlier 2>/dev/null <"$qf_record.orders"
    qf_orders_read=${#earlier[@]}
    qf_look_at_clock
    qf_started=$qf_now qf_next_sample=$((qf_now + 2000)) qf_deadline=$((qf_now + ${qf_walltime:-0} * 1000))
    exec {running}< <(qf_run_script)
    read -r -u "$running" qf_pid
    qf_log_start
    qf_log_marks
    qf_publish_log
    qf_tell_dependents running
    while read -r -t 0.2 -u "$running" _ || (($? > 128)); do
        qf_look_at_clock
        [[ $qf_terminated != yes ]] || qf_heed_slurm
        [[ ! -s $qf_spool/doorbell ]] || qf_start_server
        if [[ -n $qf_woken ]]; then qf_woken='' && qf_obey; fi
        [[ -z $qf_cancelled || $qf_cause == cancelled ]] || qf_end_script cancelled "${qf_on_cancel[@]}"
        if [[ $qf_cause == by-itself && -n $qf_walltime ]] && ((qf_now >= qf_deadline)); then qf_check_deadline; fi
        if [[ $qf_cause == by-itself ]] && qf_is_past_end_time; then qf_end_script time-limit "${qf_on_limit[@]}"; fi
        if [[ $qf_cause == by-itself ]] && ((${#qf_warning[@]})); then qf_warn_if_due; fi
        if ((${#qf_steps[@]} && qf_now >= qf_next_step)); then qf_take_step; fi
        ((qf_now < qf_next_sample)) || qf_sample_usage
        qf_log_marks
        qf_publish_log
    done
    [[ $qf_terminated != yes ]] || qf_heed_slurm
    exec 3>&- 4>&-
}

# What the script leaves behind gets a moment first: it may be a tee with more to write.
qf_kill_leftovers() {
    local round
    for ((round = 0; round < 23; round++)); do
        kill -0 -- "-$qf_pid" || return 0
        [[ $qf_cause == by-itself ]] || break
        ((round != 3)) || kill -TERM -- "-$qf_pid"
        command -p sleep 0.1
    done 2>/dev/null
    kill -KILL -- "-$qf_pid" 2>/dev/null
}

# Sets qf_how and qf_code, and qf_cpu_ms if more was used than was seen.
qf_read_status() {
    local line total
    qf_how=code
    read -r qf_code 2>/dev/null <"$qf_spool/status" && [[ -n $qf_code ]] || qf_how=none qf_code=1
    if ((qf_code > 128)) && [[ -n $(<"$qf_spool/death") || $qf_sent == *" $((qf_code - 128)) "* ]]; then
        qf_how=signal qf_code=$((qf_code - 128))
    fi
    times >"$qf_spool/status"
    { read -r _ && read -r line; } <"$qf_spool/status"
    [[ $line =~ ([0-9]+)m([0-9]+).([0-9]+)s\ ([0-9]+)m([0-9]+).([0-9]+)s ]] || return 0
    set -- "${BASH_REMATCH[@]}"
    total=$(((($2 + $5) * 60 + $3 + $6) * 1000 + 10#$4 + 10#$7))
    ((total < qf_cpu_ms)) || qf_cpu_ms=$total
}

qf_clear_spool() {
    local note
    [[ $qf_cause != by-itself ]] || qf_cause=$(command -p grep -xE -m 1 'not-ready|setup-failed' "$qf_spool/marks" || echo by-itself)
    qf_log_marks
    while IFS= read -r note; do
        [[ -z $note ]] || qf_log "note $qf_attempt $note"
    done < <(command -p head -n 20 -- "$qf_spool/notes")
    qf_log "end $qf_attempt $qf_cause $qf_how $qf_code $qf_cpu_ms $qf_peak_kb $qf_ended"
    qf_publish_log
    command -p rm -rf -- "$qf_spool" "$qf_files"
}

# qf_tell_dependents STATE: for the jobs whose dependency Slurm cannot judge. See dependency.sh.
qf_tell_dependents() {
    local tag number
    [[ -s $qf_record.dependents ]] || return 0
    while read -r tag number; do
        /bin/bash -p "$qf_folder/jobs/$tag.dependency" "$qf_slurm_bin" "$number" "$QFERRY_JOB_NUMBER" "${qf_index:--}" "$1"
    done < <(command -p sort -u -- "$qf_record.dependents") >/dev/null 2>&1 3>&- 4>&-
}

# Slurm does not say whether it has cancelled a job or requeued it, so that end is left to be asked about.
qf_tell_dependents_of_end() {
    if [[ $qf_cause == not-ready ]] || qf_asks_to_run_again; then
        qf_tell_dependents waiting
    elif [[ $qf_cause:$qf_how:$qf_code == by-itself:code:0 ]]; then
        qf_tell_dependents ok
    elif [[ -z $qf_terminated || $qf_cause == time-limit ]]; then
        qf_tell_dependents "failed:$(if [[ $qf_how == signal ]]; then echo $((128 + qf_code)); else echo "$qf_code"; fi)"
    fi
}

qf_asks_to_run_again() { [[ $qf_cause:$qf_how == by-itself:code && " ${qf_requeue_codes[*]} " == *" $qf_code "* ]]; }

# Slurm starts such a job once the others have come far enough for its dependency to be decided.
qf_check_dependency() {
    local id=$QFERRY_JOB_NUMBER${qf_index:+_$qf_index}
    ((${#qf_terms[@]})) || return 0
    qf_judge_fully "$qf_index"
    ((qf_verdict < 2)) || return 0
    if ((qf_verdict == 0)) && [[ -n $qf_cancel_if_never ]]; then qf_end_unrun unmeetable-dependency; fi
    command -p rm -f -- "$qf_record.states/released"
    if ((qf_verdict == 0)); then qf_run_again "StartTime=$qf_never"; else qf_run_again StartTime=now+10 "Dependency=$qf_coarse"; fi
    exit 1
}

# qf_run_again FIELD...: with no StartTime, Slurm would keep the job waiting for two minutes.
qf_run_again() {
    local id=$QFERRY_JOB_NUMBER${qf_index:+_$qf_index}
    trap '' TERM # The requeue signals every process of the job, scontrol among them.
    qf_slurm scontrol update "JobId=$id" Requeue=1
    qf_slurm scontrol requeue "$id" && qf_slurm scontrol update "JobId=$id" "$@"
}

# Ends so that Slurm, and whatever depends on the job, sees how the script did.
qf_leave() {
    # Slurm requeues an ended job only if it was told so beforehand. A success is spared the call.
    if [[ -n $qf_requeued_after_end && $qf_cause:$qf_how:$qf_code != by-itself:code:0 && -z $qf_terminated ]]; then
        qf_slurm scontrol update "JobId=$QFERRY_JOB_NUMBER${qf_index:+_$qf_index}" Requeue=1
    fi
    if [[ -z $qf_terminated ]]; then
        case $qf_cause:$qf_how in
            cancelled:*) qf_slurm scancel "$QFERRY_JOB_NUMBER${qf_index:+_$qf_index}" ;;
            not-ready:*) qf_run_again "StartTime=now+$qf_retry_seconds" ;;
            by-itself:code) ! qf_asks_to_run_again || { qf_run_again StartTime=now+8 && exit 1; } ;;
        esac
    fi
    if [[ $qf_how == signal ]]; then
        ulimit -c 0
        trap - "$qf_code"
        kill "-$qf_code" $$
        exit $((128 + qf_code))
    fi
    [[ $qf_cause == by-itself || $qf_code != 0 ]] || exit 1
    exit "$qf_code"
}

qf_batch() {
    trap 'qf_terminated=${qf_terminated:-yes}' TERM
    trap 'qf_woken=yes' URG
    trap 'qf_cancelled=yes' PWR
    trap : HUP INT QUIT USR1 USR2 ALRM
    umask 077
    qf_restore_variables
    qf_describe_job
    if qf_is_past_end_time; then qf_end_unrun time-limit; fi
    qf_check_dependency
    { qf_make_spool && qf_unpack_script; } || qf_give_up
    export QFERRY_SPOOL=$qf_spool QFERRY_JOB_FILES=$qf_files
    qf_choose_home
    qf_start_copiers || qf_give_up
    qf_supervise
    qf_read_status
    printf -v qf_ended '%(%s)T' -1
    qf_kill_leftovers
    [[ $qf_cause:$qf_cancelled != cancelled:as-done ]] || qf_cause=by-itself qf_how=code qf_code=0
    (
        trap '' TERM
        exec /bin/bash -p "$qf_spool/wrapper" finish "$qf_cause $qf_how $qf_code $qf_cpu_ms $qf_peak_kb ${qf_ended}000"
    ) </dev/null >/dev/null 2>>"$qf_spool/notes"
    qf_stop_server
    qf_clear_spool
    qf_tell_dependents_of_end
    qf_leave
}
