# shellcheck shell=bash disable=SC2034,SC2154 # a part of sacctmgr.sh
# ---- Values ----------------------------------------------------------------------------------------

# normal KIND KEY VALUE: sets `normal` to one spelling of the value, which is empty for Slurm's default.
declare -A normals=()
normal() {
    local value=${3,,} units=mgtp parts days=0
    normal=${normals[$*]-?}
    [[ $normal == '?' ]] || return 0
    if [[ $value == -1 || "$2 $value" =~ ^(fairshare\ 1|adminlevel\ none)$ || "$1 $2 $value" == 'qos priority 0' ]]; then
        value=''
    elif [[ $2 == adminlevel ]]; then
        value=${value:0:1}
    elif [[ $2 == *=mem && $value =~ ^([0-9]+)(\.([0-9]{2}))?([mgtp])$ ]]; then
        units=${units%"${BASH_REMATCH[4]}"*}
        value=$((10#${BASH_REMATCH[1]}${BASH_REMATCH[3]:-00} * 1024 ** ${#units} / 100))
    elif [[ $2 == *wall* && $value =~ ^(([0-9]+)-)?([0-9]+(:[0-9]+){0,2})$ ]]; then
        days=${BASH_REMATCH[2]:-0}
        IFS=: read -ra parts <<<"${BASH_REMATCH[3]}"
        [[ $value == *-* || ${#parts[@]} == 3 ]] || parts=(0 "${parts[@]}")
        value=$((10#$days * 1440 + 10#${parts[0]} * 60 + 10#${parts[1]:-0} + (10#${parts[2]:-0} > 0)))
    elif [[ $value == *,* ]]; then
        value=$(tr , '\n' <<<"$value" | sort | paste -sd,)
    fi
    normals[$*]=$value normal=$value
}

# current KIND NAME KEY: sets `current` to the database's value. It is "several" if associations disagree.
current() {
    local rows row value field=${3%%=*}
    IFS=';' read -ra rows <<<"${live["$1 $2 ${field%+}"]:-};"
    current='?'
    for row in "${rows[@]}"; do
        value=$row
        if [[ $3 == *+=* ]]; then
            if [[ ,${row,,}, == *,"${3#*=}",* ]]; then value=${3#*=}; else value=''; fi
        elif [[ $3 == *=* ]]; then
            if [[ ,$row =~ ,"${3#*=}"=([^,]*) ]]; then value=${BASH_REMATCH[1]}; else value=''; fi
        fi
        if [[ $current == '?' || $current == "$value" ]]; then current=$value; else current=several; fi
    done
}

# add_pair KEY VALUE: adds sacctmgr's words to `pairs`, with a tab before each. No value clears the key.
add_pair() {
    local field=${1%%=*} value=$2
    field=${spelling[$field]:-$field}
    case $1 in
        *+=*) value=${1#*=} && [[ -n $2 ]] || field=${field%+}- ;;
        *=*) value=${1#*=}=${2:--1} ;;
        adminlevel) value=${2:-None} ;;
        preempt | qos) ;;
        *) value=${2:--1} ;;
    esac
    if [[ ${pairs##*$'\t'} == "$field="* ]]; then pairs+=,$value; else pairs+=$'\t'$field=$value; fi
}

# The keys that each "KIND NAME" has now, or had.
declare -A keys_of=()
index_keys() {
    local kind name key
    while read -r kind name key; do keys_of["$kind $name"]+=" $key"; done < <(
        printf '%s\n' "${!wanted[@]}" "${!had[@]}" | grep -E '^(qos|account|user) ' | sort -u
    )
}

# keys KIND NAME: sets `keys`, and `everybody` to the name under which the others' values stand.
keys() {
    local key own
    everybody='*'
    [[ $2 != root ]] || everybody=root
    read -ra keys <<<"${keys_of["$1 $everybody"]:-}"
    read -ra own <<<"${keys_of["$1 $2"]:-}"
    for key in "${own[@]}"; do [[ " ${keys[*]} " == *" $key "* ]] || keys+=("$key"); done
}

# A newcomer gets as many shares as the others did, who keep theirs.
divide_shares() {
    local kind=$1 shares named name others=() usual=''
    [[ -n ${wanted["rest $kind"]:-}${had["rest $kind"]:-} ]] || return 0
    read -r shares named <<<"${wanted["rest $kind"]:-0}"
    mapfile -t others < <({ names "$kind" && printf '%s\n' "${@:2}"; } | sort -u | grep -vxFf <(tr ' ' '\n' <<<"${named,,} "))
    if [[ -z $is_first ]]; then
        usual=$(for name in "${others[@]}"; do echo "${live["$kind $name fairshare"]:-}"; done |
            sed '/^$/d' | sort | uniq -c | sort -n | sed -n '$s/.* //p')
    fi
    [[ -z ${had["rest $kind"]:-} ]] || usual=${had["$kind * fairshare"]:=$usual}
    if [[ -z $usual || ($only_enrol$is_unsure == '' && ${had["rest $kind"]:-} != "${wanted["rest $kind"]:-}") ]]; then
        usual=$((shares / (${#others[@]} > 0 ? ${#others[@]} : 1) + 1))
    fi
    [[ -z ${wanted["rest $kind"]:-} ]] || every "$kind" "Fairshare=$usual"
}

# qmgr changes an `every` line and the database together. So a changed line that most already follow has
# been applied, and whoever does not follow it was changed after that.
catch_up() {
    local kind key name new normal current others followers behind pairs
    [[ -z $is_first$lacks_journal$force${had[unfinished]:-} ]] || return 0
    while read -r kind _ key; do
        new=${wanted["$kind * $key"]:-}
        [[ $new != "${had["$kind * $key"]:-}" && ${key%%[+=]*} =~ $readable ]] || continue
        normal "$kind" "$key" "$new" && new=$normal
        followers=0 others=0 behind=''
        for name in $(names "$kind"); do
            [[ -z ${wanted["$kind $name $key"]+own}${had["$kind $name $key"]+own} ]] || continue
            current "$kind" "$name" "$key"
            normal "$kind" "$key" "$current"
            if [[ $normal == "$new" ]]; then followers=$((followers + 1)); else others=$((others + 1)) behind+=,$name; fi
        done
        if ((followers > others)) && [[ -z $only_enrol || -z $behind ]]; then
            pairs='' && add_pair "$key" "${wanted["$kind * $key"]:-}"
            [[ -z $behind ]] || leave 'the database has another value, which is kept' modify "$kind" "${behind#,}" set "${pairs#?}"
            record had "$kind * $key" "${wanted["$kind * $key"]:-}"
        fi
    done < <(printf '%s\n' "${!wanted[@]}" "${!had[@]}" | grep -E '^(qos|account|user) \* ' | sort -u)
}

# slurmctld makes a licence known when it starts.
limit_licences() {
    local known licence
    ((${#licences[@]})) || return 0
    known=$(list tres format=Type,Name)
    for licence in "${licences[@]}"; do
        if grep -qixF "${licence%=*}" <<<"${known//|//}"; then
            every user "GrpTRES=$licence"
        elif [[ -z $only_enrol ]]; then
            warn "${licence%=*} is not limited yet; run this again once slurmctld is up"
        fi
    done
}
