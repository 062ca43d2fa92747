# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with the other parts.
#
# Copies files to the job's first node before the script, and from it afterwards. qf_stage_in and
# qf_stage_out have four words for each: from, to, the other host (none for the submit host), and
# whether to append. Each failure leaves a note.

# qf_is_at_hand HOST PATH: whether that host's file can be reached without the network.
qf_is_at_hand() {
    case ${1%%.*} in
        localhost | "${HOSTNAME%%.*}" | "${qf_node%%.*}") ;;
        # The built-in engine's hosts are all one machine. On Slurm, each has its own /tmp.
        "${qf_submit_host%%.*}" | "${qf_server%%.*}")
            [[ -z ${QFERRY_JOB_FILES-} ]] || [[ -d ${2%/*} && ${2%/*} != /tmp && ${2%/*} != /var/tmp ]]
            ;;
        *) false ;;
    esac
}

# qf_expand PATH: sets qf_sources to the file, or else to those that it matches as a pattern.
qf_expand() {
    qf_sources=()
    [[ -e $1 ]] || mapfile -t qf_sources < <(compgen -G "$1")
    ((${#qf_sources[@]})) || qf_sources=("$1")
}

# qf_copy_here FROM TO APPEND: sets qf_copied to the copy's path. With one file system, it may be FROM.
qf_copy_here() {
    qf_copied=$2
    [[ ! -d $2 || $1 -ef $2 ]] || qf_copied=${2%/}/${1##*/}
    if [[ $1 -ef $qf_copied ]]; then
        return 0
    elif [[ -n $3 ]]; then
        [[ -r $1 ]] && command -p cat -- "$1" >>"$qf_copied"
    else
        command -p cp -RT -H --preserve=mode,timestamps -- "$1" "$qf_copied"
    fi
}

qf_copy_in() {
    local at from to host source is_new
    for ((at = 0; at < ${#qf_stage_in[@]}; at += 4)); do
        from=${qf_stage_in[at]} to=${qf_stage_in[at + 1]} host=${qf_stage_in[at + 2]:-$qf_submit_host}
        [[ $from == /* ]] || from=$qf_home/$from
        [[ $to == /* ]] || to=$qf_home/$to
        qf_sources=("$from")
        ! qf_is_at_hand "$host" "$from" || qf_expand "$from"
        for source in "${qf_sources[@]}"; do
            qf_copied=$to is_new=yes
            [[ ! -d $to ]] || qf_copied=${to%/}/${source##*/}
            [[ ! -e $qf_copied ]] || is_new=''
            if qf_is_at_hand "$host" "$from"; then qf_copy_here "$source" "$to" ''; else command -p scp -Brpq -- "$host:$source" "$to"; fi ||
                { echo "cannot copy $host:$source to $to"; return 1; }
            [[ -z $is_new ]] || qf_mark_path staged "$qf_copied"
        done
    done </dev/null >>"$qf_spool/notes" 2>&1
}

# qf_send HOST FROM TO APPEND
qf_send() {
    qf_copied=''
    if qf_is_at_hand "$1" "$3"; then
        qf_copy_here "${@:2}"
    elif [[ -n $4 ]]; then
        command -p ssh -o BatchMode=yes -- "$1" "cat >>'${3//\'/\'\\\'\'}'" <"$2"
    else
        command -p scp -Brpq -- "$2" "$1:$3"
    fi
}

# qf_copy_out remove|keep: says what becomes of a plain file once it is copied. Sets qf_unstaged if any is not.
qf_copy_out() {
    local at from to host source
    for ((at = 0; at < ${#qf_stage_out[@]}; at += 4)); do
        from=${qf_stage_out[at]} to=${qf_stage_out[at + 1]} host=${qf_stage_out[at + 2]:-$qf_submit_host}
        [[ $from == /* ]] || from=$qf_home/$from
        [[ $to == /* ]] || to=$qf_home/$to
        qf_expand "$from"
        for source in "${qf_sources[@]}"; do
            # Each of several would replace the one before.
            if { ((${#qf_sources[@]} > 1)) && [[ ! -d $to ]] && qf_is_at_hand "$host" "$to"; } ||
                ! qf_send "$host" "$source" "$to" "${qf_stage_out[at + 3]}"; then
                echo "cannot copy $source on $qf_node to $host:$to"
                qf_unstaged=yes
                continue
            fi
            # Another host may share the file system, and then its file is this one.
            qf_results+=("$(command -p realpath -- "${qf_copied:-$source}")")
            [[ $1 != remove || ! -f $source || -z $qf_copied || $source -ef $qf_copied ]] || command -p rm -f -- "$source"
        done
    done </dev/null >>"$qf_spool/notes" 2>&1
    [[ -z ${qf_unstaged-} ]]
}

# Only what staging has made goes, and neither a result nor anything while one has not been copied out.
qf_remove_staged() {
    local line path real result
    [[ -z ${qf_unstaged-} ]] || return 0
    while IFS= read -r line; do
        [[ $line == 'staged '* ]] || continue
        printf -v path %b "${line#staged }"
        real=$(command -p realpath -- "$path")
        for result in "${qf_results[@]}"; do [[ $result/ != "$real"/* && $real/ != "$result"/* ]] || continue 2; done
        command -p rm -rf --one-file-system -- "$path"
    done <"$qf_spool/marks"
}
