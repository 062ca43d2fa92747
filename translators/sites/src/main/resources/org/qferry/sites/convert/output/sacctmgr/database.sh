# shellcheck shell=bash disable=SC2034,SC2154 # a part of sacctmgr.sh
# ---- What the database holds, and what was applied to it before ------------------------------------

# `had` is `wanted` as it was last applied. `seen` has every "KIND NAME" that ever was in the database.
declare -A live=() exists=() had=() seen=()
readable='^((grp|max|min)[a-z]+|fairshare|priority|(default)?qos|flags|preempt|adminlevel|defaultaccount)$'
# With no journal, it is unsure who set the database's values, unless an earlier script tells.
is_first='' lacks_journal='' is_unsure=''

list() { command sacctmgr --noheader --parsable2 list "$@" </dev/null || fail "sacctmgr list $1 failed; is slurmdbd up?"; }

# keys_in_use KIND_PATTERN: sets `keys` to those that can be listed.
keys_in_use() {
    mapfile -t keys < <(printf '%s\n' "${!wanted[@]}" "${!had[@]}" "${licences[@]/*/user * grptres}" 'user * fairshare' |
        sed -nE "s/^($1) \S+ ([a-z]+).*/\2/p" | grep -E "$readable" | grep -vxE 'adminlevel|defaultaccount' | sort -u)
}

# note_live KIND NAME VALUE..., in the order of `keys`. A user's associations may disagree.
note_live() {
    local holder="$1 $2" key
    shift 2
    for key in "${keys[@]}"; do
        if [[ -n ${exists[$holder]:-} && ${live["$holder $key"]-${1:-}} != "${1:-}" ]]; then
            live["$holder $key"]+=";${1:-}"
        else
            live["$holder $key"]=${1:-}
        fi
        shift || true
    done
    exists[$holder]=1
}

read_database() {
    local keys rows row
    keys_in_use 'user|account'
    rows=$(IFS=, && list assoc "Cluster=$cluster" WOPLimits "format=account,user,${keys[*]}")
    while IFS='|' read -ra row; do
        if [[ -n ${row[1]:-} ]]; then
            note_live user "${row[1],,}" "${row[@]:2}"
            exists["member ${row[1],,} ${row[0]}"]=1
        elif [[ -n ${row[0]:-} ]]; then
            note_live account "${row[0]}" "${row[@]:2}"
        fi
    done <<<"$rows"
    keys_in_use qos
    rows=$(IFS=, && list qos "format=name,${keys[*]}")
    while IFS='|' read -ra row; do note_live qos "${row[@]}"; done <<<"$rows"
    rows=$(list user format=user,adminlevel,defaultaccount)
    while IFS='|' read -ra row; do
        live["user ${row[0],,} adminlevel"]=${row[1]:-} live["user ${row[0],,} defaultaccount"]=${row[2]:-}
    done <<<"$rows"
}

# names KIND: those in the database, but root.
names() { printf '%s\n' "${!exists[@]}" | sed -n "/^$1 root$/d; s/^$1 //p" | sort; }

# entries WORD: the rest of each of the site's entries that starts so.
entries() { printf '%s\n' "${!wanted[@]}" | sed -n "s/^$1 //p" | sort; }

# record had|seen ENTRY [VALUE]
record() {
    if [[ $1 == had ]]; then had[$2]=${3:-}; else seen[$2]=1; fi
    printf '%s\t%s\t%s\n' "$1" "$2" "${3:-}" >&3
}

load() {
    local what entry value
    while IFS=$'\t' read -r what entry value; do
        if [[ $what == had ]]; then had[$entry]=$value; else seen[$entry]=1; fi
    done
}

print_wanted() {
    local entry
    for entry in "${!wanted[@]}"; do printf 'had\t%s\t%s\n' "$entry" "${wanted[$entry]}"; done
}

# The script that this one replaced kept no journal, but its lines say what it had applied. For a subshell.
print_earlier() {
    wanted=() past_enrol=''
    # shellcheck disable=SC1090 # only the site's lines, which call the functions above
    source <(grep -E '^(acct|sacctmgr|enrol|every|open_to_all|share_rest) ' "$1")
    print_wanted
}

read_history() {
    local rows action where kind name entry earlier=${BASH_SOURCE[0]%sacctmgr.sh}.earlier/sacctmgr.sh
    [[ ! -r $journal ]] || load <"$journal"
    if [[ -z ${had[applied]:-} && -f $earlier ]]; then load < <(print_earlier "$earlier"); fi
    read_database
    if [[ $(names account && names qos) == normal ]]; then
        rows=$(list transaction format=action)
        # Nobody has used this database, so a journal can only be that of another.
        [[ $rows =~ Remove|Modify\ (Assoc|QOS) ]] || is_first=1
    fi
    if [[ -n $is_first ]]; then
        had=() seen=()
        [[ -n $dry_run ]] || : >"$journal"
        record had applied 1
        return
    fi
    rows=$(list transaction 'Action=Remove Users,Remove Accounts' format=action,where)
    while IFS='|' read -r action where; do
        if [[ $action == *Users ]]; then kind=user; else kind=account; fi
        # name='a' || name='b', or in later releases name in('a','b')
        while [[ ${where,,} =~ \'([^\']+)\'(.*) ]]; do
            entry="$kind ${BASH_REMATCH[1]}" where=${BASH_REMATCH[2]}
            [[ -n ${seen[$entry]:-} ]] || record seen "$entry"
        done
    done <<<"$rows"
    if [[ -z ${had[applied]:-} && -z $only_enrol ]]; then
        rows=$(list qos WithDeleted format=name)
        for name in $rows; do record seen "qos $name"; done
        lacks_journal=1
        ((${#had[@]} > 0)) || is_unsure=1
    fi
    for entry in "${!exists[@]}"; do
        [[ $entry == member* || -n ${seen[$entry]:-} ]] || record seen "$entry"
    done
}
