# shellcheck shell=bash disable=SC2034,SC2154 # a part of sacctmgr.sh
# ---- What the site's lines ask for. They only note it; `apply` runs after the last. ----------------

# Entries are "KIND NAME KEY" for a value, where * is everybody, and "made KIND NAME", "named USER",
# "member USER ACCOUNT", "open ACCOUNT", "rest KIND" and "once COMMAND".
declare -A wanted=() spelling=()
cluster='' licences=() once=() past_enrol=''

add_cluster() { cluster=$1; }

# want KIND NAME KEY=VALUE... Each resource of a TRES, and each item of a +=, is a value of its own.
want() {
    local pair key item
    for pair in "${@:3}"; do
        key=${pair%%=*}
        spelling[${key,,}]=$key
        key=${key,,}
        if [[ $key == *tres* || $key == *+ ]]; then
            while read -rd , item; do wanted["$1 ${2,,} $key=${item%%=*}"]=${item#*=}; done <<<"${pair#*=},"
        else
            wanted["$1 ${2,,} $key"]=${pair#*=}
        fi
    done
}

# sacctmgr's own words. What is not simply a thing or its values is run as it is, once.
acct() {
    local name names
    IFS=, read -ra names <<<"${3:-}"
    if [[ "$1 ${2:-}" =~ ^add\ (qos|account)$ ]]; then
        for name in "${names[@]}"; do wanted["made $2 ${name,,}"]=1 && want "$2" "$name" "${@:4}"; done
    elif [[ "$1 ${2:-} ${4:-}" =~ ^modify\ (qos|account|user)\ set$ && ! ${*,,} =~ \ where\ |-= ]]; then
        for name in "${names[@]}"; do want "$2" "$name" "${@:5}"; done
    elif [[ $# == 4 && "$1 $2 $4" =~ ^add\ user\ Account=([^,]+)$ ]]; then
        for name in "${names[@],,}"; do
            wanted["member $name ${BASH_REMATCH[1],,}"]=1
            [[ -n $past_enrol${wanted["user $name defaultaccount"]:-} ]] || want user "$name" "Default$4"
        done
    else
        once+=("$(printf '%q ' "$@")") && wanted["once ${once[-1]}"]=1
    fi
}

# So that a line of your own is treated like the others.
sacctmgr() {
    while [[ $1 == -i || $1 == --immediate ]]; do shift; done
    if [[ $1 =~ ^(add|create|modify|update|remove|delete)$ ]]; then acct "$@"; else command sacctmgr "$@"; fi
}

# Gives every person, and any other user named, an account called after their Unix group.
enrol() {
    local name
    past_enrol=1
    for name; do wanted["named $name"]=1; done
}

# every user|account|qos KEY=VALUE..., for those who have no value of their own.
every() { want "$1" '*' "${@:2}"; }

# open_to_all ACCOUNT: any user may charge it.
open_to_all() { wanted["open ${1,,}"]=1; }

# limit_licence license/NAME NUMBER, for each user.
limit_licence() { licences+=("$1=$2"); }

# share_rest user|account SHARES NAME...: divides the shares among all who are not named.
share_rest() { wanted["rest $1"]=${*:2}; }
