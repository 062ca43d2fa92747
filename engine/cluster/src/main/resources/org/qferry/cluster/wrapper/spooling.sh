# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with the other parts.
#
# Spools a job's output in a hidden file beside its destination, where it takes room from nobody else
# and outlasts its node. The job writes to pipes, so that a failed write is seen here and is not the
# job's trouble: the output then moves to another disk.
#
# The marks say where it is. OutputMarks.java reads them, with \xHH in paths:
#
#   target STREAM append|replace UMASK PATH
#   place STREAM spooling|delivered|unread OFFSET SIZE PATH
#   copier STREAM PID
#   whole STREAM SIZE     once all that the job wrote is in the spool file

declare -A qf_closed_file=() qf_closed_size=() qf_handled=()

qf_mark() { { printf '%s\n' "$*" >>"$qf_spool/marks"; } 2>/dev/null; }

# qf_mark_path WORD... PATH
qf_mark_path() {
    local LC_ALL=C path=${!#} escaped=${!#} at code
    if [[ $path == *[![:print:]]* || $path == *\\* ]]; then
        escaped=''
        for ((at = 0; at < ${#path}; at++)); do
            printf -v code %d "'${path:at:1}"
            printf -v escaped '%s\\x%02x' "$escaped" $((code & 255))
        done
    fi
    qf_mark "${@:1:$#-1}" "$escaped"
}

qf_mark_place() { qf_mark_path place "$@"; }

# qf_read_marks STREAM: sets qf_file, qf_copier and qf_whole.
qf_read_marks() {
    local line
    qf_file='' qf_copier='' qf_whole=''
    while IFS= read -r line; do
        case $line in
            "place $1 spooling 0 0 "*) printf -v qf_file %b "${line#* spooling 0 0 }" ;;
            "copier $1 "*) qf_copier=${line##* } ;;
            "whole $1 "*) qf_whole=${line##* } ;;
        esac
    done <"$qf_spool/marks"
}

# qf_choose_stream STREAM: sets qf_path to its destination, and fails if it is not spooled.
qf_choose_stream() {
    if [[ $1 == stdout ]]; then qf_path=$qf_stdout qf_appends=$qf_stdout_appends; else qf_path=$qf_stderr qf_appends=$qf_stderr_appends; fi
    [[ -n $qf_spools && ($1 == stdout || -n $qf_path) && ($qf_path != /dev/null || -n $qf_followed) ]]
}

# qf_list_folders STREAM: sets qf_above to the folders above its destination, nearest first, qf_folders
# to those where its spool file may be made, in order, and qf_spool_name.
qf_list_folders() {
    local path=$qf_path
    qf_spool_name=.qferry.$qf_number${qf_index:+.$qf_index}.$qf_submitted.$1
    qf_above=()
    [[ ! -L $path ]] || path=$(command -p readlink -m -- "$path")
    [[ ! -e $path || -f $path || -d $path ]] || path=''
    while [[ $path == /?* ]]; do
        [[ ! -d $path ]] || qf_above+=("$path")
        path=${path%/*}
    done
    qf_folders=("${qf_above[@]:0:1}" "$qf_submit_directory" "$qf_home" /var/tmp /tmp)
    # Its reader is on a login node, which has a /tmp of its own.
    if qf_is_followed && [[ -n ${QFERRY_UNDELIVERED-} && ${qf_folders[0]}/ == /tmp/* ]]; then
        qf_folders=("$qf_home" "${qf_folders[@]}")
    fi
}

# The folder may be one that others can write to, so this follows no link and opens no file that is there.
qf_create() {
    local made=1
    [[ ! -e $1 && ! -L $1 ]] || return
    umask 077
    set -C
    { command exec 6>"$1"; } 2>/dev/null && [[ -f $1 && ! -L $1 ]] && made=0
    set +C
    umask "$qf_output_umask"
    return $made
}

# qf_move_spool_file STREAM [CHUNK]: makes a new one, with the qf_size bytes that the old one has, and the chunk.
qf_move_spool_file() {
    local stream=$1 chunk=${2-} folder new old=''
    [[ -z $chunk ]] || old=$(command -p readlink /dev/fd/5)
    for folder in "${qf_folders[@]}"; do
        new=$folder/$qf_spool_name
        [[ $folder != "${qf_above[0]-}" ]] && qf_is_fallback=yes || qf_is_fallback=''
        { qf_has_room "$folder" "$qf_size" "$qf_size" "$qf_is_fallback" 2>/dev/null && qf_create "$new"; } || continue
        if [[ -z $chunk ]] || { command -p head -c "$qf_size" /dev/fd/5 && command -p cat -- "$chunk"; } >&6 2>/dev/null; then
            exec 5>&6 6>&-
            qf_file=$new
            qf_mark_place "$stream" spooling 0 0 "$new"
            qf_remove_spool_file "$old"
            return 0
        fi
        exec 6>&-
        command -p rm -f -- "$new"
    done
    qf_is_fallback=yes
    return 1
}

# qf_open_spool_file STREAM: on descriptor 5. It goes on with qf_file, or with the file of a start that was lost.
qf_open_spool_file() {
    local folder
    qf_list_folders "$1"
    qf_size=0 qf_is_fallback=''
    for folder in "${qf_above[@]}" "${qf_folders[@]}"; do
        [[ -z $qf_file ]] || break
        [[ ! -f $folder/$qf_spool_name || ! -O $folder/$qf_spool_name || -L $folder/$qf_spool_name ]] || qf_file=$folder/$qf_spool_name
    done
    if [[ -f $qf_file ]] && { command exec 5>>"$qf_file"; } 2>/dev/null; then
        [[ ! -s $qf_file ]] || qf_size=$(qf_size_of /dev/fd/5)
        [[ ${qf_file%/*} == "${qf_above[0]-}" ]] || qf_is_fallback=yes
        qf_mark_place "$1" spooling 0 0 "$qf_file"
    else
        qf_move_spool_file "$1" || { qf_file='' && exec 5>/dev/null && return 1; }
    fi
}

# qf_spool_input STREAM: copies stdin to the spool file, and fails if any is lost. Each chunk of up to
# 1 MB also goes to the job's spool, so that a write which fails can be made again elsewhere.
qf_spool_input() {
    local chunk=$qf_spool/$1.chunk pattern='([0-9]+)\+([0-9]+) records in.*'$'\n''([0-9]+) byte' counts failed reads=256 bytes
    local LC_ALL=C first
    # An empty stream costs no process. A NUL ends the read, and leaves nothing, whose code is 0.
    IFS= read -r -d '' -n 1 first || return 0
    printf -v first %d "'$first"
    printf -v first '\\x%02x' $((first & 255))
    while ((reads == 256)); do
        failed=''
        counts=$({ { printf %b "$first" && command -p dd bs=4096 count=256; } | command -p tee "$chunk" 2>/dev/null >&5; } 2>&1) || failed=yes
        [[ $counts =~ $pattern ]] || return
        reads=$((BASH_REMATCH[1] + BASH_REMATCH[2])) bytes=$((BASH_REMATCH[3] + (${#first} > 0))) first=''
        if [[ -n $failed && $(qf_size_of "$chunk") != "$bytes" ]]; then
            (($(qf_size_of /dev/fd/5) == qf_size + bytes)) || return
        # The job may have removed the file, with the rest of its folder.
        elif [[ -n $failed || ! $qf_file -ef /dev/fd/5 ]]; then
            qf_move_spool_file "$1" "$chunk" || return
        elif (((qf_size + bytes) / qf_small > qf_size / qf_small)) && ! qf_has_room "$qf_file" 0 $((qf_size + bytes)) "$qf_is_fallback"; then
            qf_move_spool_file "$1" "$chunk" || return
        fi
        ((qf_size += bytes)) || true
    done
}

# What the site's hooks and qferry itself add to a stream waits in the job's spool.
qf_spool_additions() {
    [[ -s $qf_spool/$1 ]] || return 0
    qf_spool_input "$1" <"$qf_spool/$1" && : >"$qf_spool/$1"
}

# qf_start_copier STREAM: for the pipe on stdin. The copier is no process of the job's, and ends with the pipe.
qf_start_copier() {
    qf_choose_stream "$1" || return 0
    local qf_file='' mode=replace lost=''
    [[ -z $qf_appends ]] || mode=append
    [[ -z $qf_path ]] || qf_mark_path target "$1" "$mode" "$qf_output_umask" "$qf_path"
    if qf_is_written_in_place "$1"; then
        { if ((${SLURM_RESTART_COUNT:-0})); then : >>"$qf_path"; else : >"$qf_path"; fi; } 2>/dev/null && qf_file=$qf_path
    fi
    qf_open_spool_file "$1" || lost=yes
    ((qf_size == 0)) || qf_mark "resumed $1"
    qf_spool_additions "$1" || lost=yes
    {
        if [[ -z $lost ]] && qf_spool_input "$1"; then qf_mark "whole $1 $qf_size"; else command -p cat; fi
    } <&0 >/dev/null 3<&- 4<&- 9<"$qf_spool/marks" &
    qf_mark "copier $1 $!"
    exec 5>&-
}

# The pipes' read ends are on descriptors 3 and 4.
qf_start_copiers() {
    trap '' HUP INT QUIT USR1 USR2 ALRM TERM XFSZ
    cd / && umask "$qf_output_umask"
    qf_start_copier stdout <&3
    qf_start_copier stderr <&4
}

# Their write ends are on descriptors 3 and 4.
qf_write_to_copiers() {
    qf_choose_stream stdout || exec 3>/dev/null
    qf_choose_stream stderr || exec 4>/dev/null
    [[ -n $qf_stderr ]] || exec 4>&3
    exec >&3 2>&4 3>&- 4>&-
}

# A daemon that has left the job's process group would keep the copier waiting.
qf_kill_writers() {
    local descriptor key flags
    for descriptor in /proc/[0-9]*/fd/*; do
        [[ $descriptor -ef /proc/$qf_copier/fd/0 ]] || continue
        while read -r key flags; do
            [[ $key == flags: && $flags != *0 ]] || continue
            descriptor=${descriptor#/proc/}
            kill -KILL "${descriptor%%/*}"
        done <"${descriptor/\/fd\///fdinfo/}"
    done 2>/dev/null
}

qf_await_copier() {
    local round=0 give_up=$((SECONDS + 600))
    while [[ -n $qf_copier && /proc/$qf_copier/fd/9 -ef $qf_spool/marks ]] && ((SECONDS < give_up)); do
        if ((++round <= 20)); then command -p sleep 0.005; else command -p sleep 0.1; fi
        ((round % 20 != 10 || round < 20)) || qf_kill_writers
    done
}

# qf_close_stream STREAM: sets qf_file and qf_size to its spool file, to which nothing more will be added.
qf_close_stream() {
    if [[ -z ${qf_closed_file[$1]-} ]]; then
        qf_file='' qf_size=0
        ! qf_choose_stream "$1" || qf_complete_spool_file "$1"
        qf_closed_file[$1]=${qf_file:-/dev/null} qf_closed_size[$1]=$qf_size
    fi
    qf_file=${qf_closed_file[$1]} qf_size=${qf_closed_size[$1]}
}

qf_complete_spool_file() {
    local cut='' notice=$'\nqferry: this output is cut short: the rest could not be written to any disk.'
    qf_read_marks "$1"
    qf_await_copier
    qf_read_marks "$1"
    qf_size=$qf_whole
    [[ -z $qf_whole || ! -f $qf_file || -s $qf_spool/$1 ]] || return 0
    [[ -z $qf_copier || (-n $qf_whole && -f $qf_file) ]] || cut=yes
    [[ $qf_cause != lost ]] || notice=$'\nqferry: this output may be cut short, since the job was lost.'
    qf_open_spool_file "$1" && qf_spool_additions "$1" || cut=yes
    exec 5>&-
    [[ -n $cut ]] || return 0
    : >"$qf_spool/$1"
    if [[ -n $qf_file ]]; then
        { echo "$notice" >>"$qf_file" || { command -p truncate -s -8192 -- "$qf_file" && echo "$notice" >>"$qf_file"; }; } 2>/dev/null
        qf_size=$(qf_size_of "$qf_file")
    fi
    echo "the job's $1 ${notice#*this output }" >&2
}

# qf_deliver STREAM PATH APPEND [BEFORE [AFTER]]
qf_deliver() {
    qf_close_stream "$1"
    qf_put "$1" "$qf_file" "$qf_size" "${@:2}" && qf_handled[$1]=yes
}

# qf_set_handled STREAM: it has been mailed, or is not wanted.
qf_set_handled() { qf_handled[$1]=yes; }

qf_discard() {
    qf_mark_place "$1" delivered 0 0 "$qf_file"
    qf_remove_spool_file "$qf_file"
}

# No spool file is left behind, but for a command that follows the job and removes it afterwards.
qf_clear_spool_files() {
    local stream
    for stream in stdout stderr; do
        if ! qf_choose_stream $stream; then
            [[ ! -s $qf_spool/$stream ]] || : >"$qf_spool/$stream"
            continue
        fi
        qf_close_stream $stream
        if [[ ${qf_file##*/} != .qferry.* || ! -e $qf_file ]]; then
            continue
        elif [[ -z ${qf_handled[$stream]-} && -s $qf_file ]]; then
            qf_keep $stream "$qf_file" "$qf_size" "$qf_path" "${QFERRY_UNDELIVERED:-$qf_spool/}$stream"
        elif [[ -e $qf_spool/followed && -s $qf_file ]]; then
            qf_mark_place $stream unread 0 "$qf_size" "$qf_file"
        else
            qf_discard $stream
        fi
    done
}
