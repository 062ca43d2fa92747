# shellcheck shell=bash disable=SC2154,SC2034  # The qf_ variables are shared with the other parts.
#
# Takes a spool file to its destination, or else keeps it. Whoever uses this sets qf_spool to a folder
# on a disk that must not fill, and provides qf_mark_place. What it prints on stderr is kept as notes.

# Output below this size is worth no look at the disk, and may be kept among qferry's own files.
qf_small=$((1 << 20))

qf_size_of() { command -p stat -L -c %s -- "$1"; }
qf_on_one_disk() { [[ $(command -p stat -L -c %d -- "$1") == "$(command -p stat -L -c %d -- "$2")" ]]; }

# qf_has_room PATH MORE TOTAL [IS_FALLBACK]: whether output of TOTAL bytes may take MORE on that disk.
# It never fills a disk that its job did not name, nor the one that other jobs need in order to run.
qf_has_room() {
    local blocks free unit margin=0
    (($3 >= qf_small)) || return 0
    if [[ -n ${4-} ]] || qf_on_one_disk "$1" "$qf_spool"; then
        margin=$(((32 << 20) + ($3 < 8 << 30 ? $3 / 8 : 1 << 30)))
    fi
    read -r blocks free unit <<<"$(command -p stat -f -c '%b %a %S' -- "$1")"
    # Some file systems give no figures.
    ((blocks == 0 || free * unit >= $2 + margin))
}

# qf_copy_with_report FILE SIZE PATH BEFORE AFTER: the first megabyte is one write, since scripts take
# the report for the sign that the output is there.
qf_copy_with_report() {
    local LC_ALL=C after
    after=$("${5:-:}" && echo .)
    after=${after%.}
    { "$4" && command -p cat -- "$1" && printf %s "$after"; } | command -p dd bs=1M iflag=fullblock >&8
    [[ ${PIPESTATUS[*]} == '0 0' ]] || return
    [[ ! -f $3 ]] || qf_offset=$(($(qf_size_of /dev/fd/8) - $2 - ${#after}))
}

# qf_copy FILE SIZE PATH BEFORE AFTER: adds to PATH, which is open on descriptor 8, all or nothing.
qf_copy() {
    local start=0
    if [[ -f $3 ]]; then
        # The lock keeps array elements that share a file from writing into each other.
        command -p flock -w 600 8
        start=$(qf_size_of /dev/fd/8)
        qf_has_room "$3" "$2" "$2" || return
    fi
    qf_offset=$start
    if [[ -z $4 ]]; then command -p cat -- "$1" >&8; else qf_copy_with_report "$@"; fi && [[ $3 -ef /dev/fd/8 ]] && return
    [[ ! -f $3 ]] || command -p truncate -s "$start" /dev/fd/8
    return 1
}

# qf_rename_to_new FILE PATH: for a destination that is not there yet. A follower goes on reading FILE.
qf_rename_to_new() {
    [[ ! -e $qf_spool/followed && ! -e $2 && ! -L $2 && ${1%/*} -ef ${2%/*} ]] &&
        command -p chmod '=rw' -- "$1" && command -p mv -T -- "$1" "$2"
}

# qf_rename_over_empty FILE PATH: for a disk with no room for a second copy. PATH keeps its owner and mode.
qf_rename_over_empty() {
    [[ -f $2 && ! -L $2 && ! -s $2 && -w $2 && $(command -p stat -c %h -- "$2") == 1 ]] && qf_on_one_disk "$1" "$2" &&
        command -p chown --reference="$2" -- "$1" && command -p chmod --reference="$2" -- "$1" && command -p mv -T -- "$1" "$2"
}

# qf_write FILE SIZE PATH APPEND BEFORE AFTER: a file that is there keeps its mode, its links and its readers.
# shellcheck disable=SC2094  # qf_copy only looks at the path.
qf_write() {
    [[ ! $1 -ef $3 ]] || return 0
    [[ -n $4$5 ]] || ! qf_rename_to_new "$1" "$3" || return 0
    { [[ -n $4 ]] || : >"$3"; } && qf_copy "$1" "$2" "$3" "$5" "$6" 8>>"$3"
}

# qf_put STREAM FILE SIZE PATH APPEND [BEFORE [AFTER]]: the functions print what goes around the output.
# A command that follows the job goes on reading FILE, since another job may write to PATH.
qf_put() {
    local stream=$1 file=$2 size=$3 path=$4 append=$5 before=${6-} after=${7-} qf_offset=0
    [[ $path != /dev/null ]] || return 0
    if ! qf_write "$file" "$size" "$path" "$append" "$before" "$after" 2>/dev/null; then
        if ! qf_rename_over_empty "$file" "$path" 2>/dev/null; then
            echo "cannot write the job's $stream to $path" >&2
            return 1
        fi
        qf_offset=0
        [[ -z $before ]] || echo "$path has room for the job's $stream, but not for the report before it" >&2
    fi
    [[ -f $path && ! (-e $qf_spool/followed && -e $file) ]] || return 0
    qf_mark_place "$stream" delivered "$qf_offset" "$size" "$path"
    [[ $file -ef $path ]] || qf_remove_spool_file "$file"
}

qf_remove_spool_file() { [[ ${1##*/} != .qferry.* || ! -e $1 ]] || command -p rm -f -- "$1"; }

# qf_append_whole FILE PATH: all or nothing, since PATH may hold what an earlier start of the job left.
qf_append_whole() (
    umask 077 && command -p mkdir -p -- "${2%/*}" && : >>"$2" || exit
    before=$(qf_size_of "$2")
    command -p cat -- "$1" >>"$2" || { command -p truncate -s "$before" -- "$2" && exit 1; }
)

# qf_keep STREAM FILE SIZE PATH SMALL_PLACE: for output that did not reach PATH. Sets qf_kept to its place.
qf_keep() {
    local stream=$1 file=$2 size=$3 path=$4 name=${2##*/} count=1
    qf_kept=$5
    if ((size >= qf_small)) || ! qf_append_whole "$file" "$qf_kept" 2>/dev/null; then
        qf_kept=${file%/*}/${name#.}
        while [[ -e $qf_kept || -L $qf_kept ]]; do qf_kept=${file%/*}/${name#.}.$((++count)); done
        command -p mv -T -- "$file" "$qf_kept" 2>/dev/null || qf_kept=$file
    fi
    [[ $file == "$qf_kept" ]] || qf_remove_spool_file "$file"
    qf_mark_place "$stream" delivered 0 "$size" "$qf_kept"
    # The built-in engine takes it from there, and says where to.
    [[ $qf_kept != "$qf_spool/$stream" ]] || return 0
    local note="the job's $stream is kept in $qf_kept"
    [[ $qf_kept != /tmp/* && $qf_kept != /var/tmp/* ]] || note+=" on $HOSTNAME"
    echo "$note" >&2
    [[ ! -f $path ]] || { echo "qferry: there was no room here, so $note" >>"$path"; } 2>/dev/null
}
