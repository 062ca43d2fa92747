# shellcheck shell=bash disable=SC2034,SC2154 # a part of sacctmgr.sh
# ---- Changes ---------------------------------------------------------------------------------------

# change WORD...: sacctmgr, except that finding the work already done is no failure.
change() {
    local said
    echo "sacctmgr $*"
    [[ -z $dry_run ]] || return 0
    said=$(command sacctmgr --immediate "$@" 2>&1 </dev/null 3>&- 9>&-) && return
    case $said in
        *'Nothing new added'* | *'already exists'* | *'Nothing modified'* | *'Already existing'*) ;;
        *"Request didn't affect anything"* | *'Data has not changed'*) ;;
        *) printf 'sacctmgr %s\n%s\n' "$*" "$said" >&2 && status=2 && return 1 ;;
    esac
}

# leave WHY WORD...: names a change that is not made.
has_left=''
leave() { warn "$1. To follow this script: sacctmgr ${*:2}" && has_left=1; }

# Those who get the same words share one sacctmgr. Keys are the words, with tabs; values are names.
declare -A batches=() batch_entries=()

# flush VERB KIND [WHY]: runs the batches, or with WHY only names them, and journals what each did.
flush() {
    local batch words names some what entry value
    while IFS= read -r batch; do
        [[ -n $batch ]] || continue
        IFS=$'\t' read -ra words <<<"${batch#:}"
        read -ra names <<<"${batches[$batch]}"
        while ((${#names[@]})); do
            some=$(IFS=, && echo "${names[*]:0:2000}") names=("${names[@]:2000}")
            if [[ -n ${3:-} ]]; then
                leave "$3" "$1" "$2" "$some" "${words[@]}"
            else
                change "$1" "$2" "$some" "${words[@]}" || continue 2
            fi
        done
        while IFS=$'\t' read -r what entry value; do
            [[ -z $what ]] || record "$what" "$entry" "$value"
        done <<<"${batch_entries[$batch]:-}"
    done < <(printf '%s\n' "${!batches[@]}" | sort)
    batches=() batch_entries=()
}

# add KIND NAME [WORDS]: puts it in a batch. It comes into being with its values, so it is never without.
declare -A is_added=()
add() {
    local name=${2,,} keys everybody key value pairs=:${3:-} entries
    entries=$'seen\t'"$1 $name"$'\n'
    [[ -z ${wanted["made $1 $name"]:-} ]] || entries+=$'had\t'"made $1 $name"$'\t1\n'
    keys "$1" "$name"
    for key in "${keys[@]}"; do
        value=${wanted["$1 $name $key"]-${wanted["$1 $everybody $key"]:-}}
        # The QOS that it preempts may be yet to come.
        [[ $key != preempt* ]] || value=''
        [[ ${value:--1} == -1 || $key == defaultaccount ]] || add_pair "$key" "$value"
        [[ -n $only_enrol ]] || entries+=$'had\t'"$1 $name $key"$'\t'$value$'\n'
    done
    [[ $1 == qos ]] || pairs+=$'\t'Cluster=$cluster
    batches[$pairs]+=" $2" batch_entries[$pairs]+=$entries is_added["$1 $name"]=1
}

# update KIND: sets each value whose line has changed, unless the database's has changed too.
update() {
    local kind=$1 name keys everybody key new old normal current pairs entries level batch
    local -A kept=()
    [[ -z $only_enrol ]] || return 0
    while read -r name; do
        keys "$kind" "$name"
        # sacctmgr sets what is a user's apart from what is an association's.
        for level in user association; do
            pairs='' entries=''
            for key in "${keys[@]}"; do
                if [[ $key =~ ^(adminlevel|defaultaccount)$ ]]; then [[ $level == user ]]; else [[ $level != user ]]; fi || continue
                new=${wanted["$kind $name $key"]-${wanted["$kind $everybody $key"]:-}}
                old=${had["$kind $name $key"]-${had["$kind $everybody $key"]:-}}
                [[ $new != "$old" || (-n $force$lacks_journal && -z ${is_added["$kind $name"]:-}) ]] || continue
                # A user has a default account in any case, and -= would take away an inherited QOS too.
                [[ -n $new || ! ($key == defaultaccount || ($key == qos+=* && $name != root)) ]] || continue
                current=$old
                if [[ ${key%%[+=]*} =~ $readable ]]; then current "$kind" "$name" "$key"; fi
                normal "$kind" "$key" "$old" && old=$normal
                normal "$kind" "$key" "$current" && current=$normal
                normal "$kind" "$key" "$new"
                [[ $current != "$normal" ]] || continue
                if [[ -z $force && -z ${is_added["$kind $name"]:-} &&
                    (-n $is_unsure || ($current != "$old" && "$key $old" != 'defaultaccount ')) ]]; then
                    batch=$pairs pairs=''
                    add_pair "$key" "$new"
                    kept[:$'\t'set$pairs]+=" $name" pairs=$batch
                else
                    add_pair "$key" "$new"
                    entries+=$'had\t'"$kind $name $key"$'\t'$new$'\n'
                fi
            done
            [[ -n $pairs ]] || continue
            batch=:$'\t'set$pairs
            [[ $kind == qos || $level == user ]] || batch=:$'\t'Cluster=$cluster${batch#:}
            batches[$batch]+=" $name" batch_entries[$batch]+=$entries
        done
    done < <({ printf '%s\n' "${!exists[@]}" "${!is_added[@]}"; } | sed -n "s/^$kind //p" | sort -u)
    flush modify "$kind"
    for batch in "${!kept[@]}"; do batches[$batch]=${kept[$batch]}; done
    flush modify "$kind" 'the database has another value, which is kept'
}

# is_there KIND NAME
is_there() { [[ -n ${exists["$1 $2"]:-}${is_added["$1 $2"]:-} ]]; }

# add_declared qos|account: those that the site's lines name, unless they were removed since.
add_declared() {
    local name
    [[ -z $only_enrol ]] || return 0
    while read -r name; do
        if is_there "$1" "$name"; then continue; fi
        if [[ -n $force || -z ${seen["$1 $name"]:-} || -z ${had["made $1 $name"]:-}$is_unsure ]]; then
            add "$1" "$name"
        elif [[ -n $lacks_journal ]]; then
            leave "the $1 $name was removed" add "$1" "$name"
        fi
    done < <(entries "made $1")
}

# Gives each newcomer's group an account. If that was removed, its people stay out.
add_groups() {
    local name account
    for name in "${!group_of[@]}"; do
        account=${wanted["user ${name,,} defaultaccount"]:-${group_of[$name]}}
        group_of["$name"]=${account,,} account=${account,,}
        if is_there account "$account"; then
            continue
        elif [[ -z ${seen["account $account"]:-} || ${#asked[@]} -gt 0 ]]; then
            add account "$account"
        else
            [[ -z $dry_run ]] || warn "$name is not enrolled: the account $account was removed"
            unset 'group_of[$name]'
        fi
    done
}

add_users() {
    local name account accounts open=() pairs
    local -A also=()
    while read -r account; do
        if is_there account "$account"; then open+=("$account"); fi
    done < <(entries open)
    while read -r name account; do
        if is_there account "$account"; then also[$name]+=" $account"; fi
    done < <(entries member)
    while read -r name; do
        [[ -n $name ]] || continue
        accounts=${group_of[$name]}
        for account in ${also[${name,,}]:-} "${open[@]}"; do
            [[ ,$accounts, == *,"$account",* ]] || accounts+=,$account
        done
        add user "$name" $'\t'"Account=$accounts"$'\t'"DefaultAccount=${group_of[$name]}"
    done < <(printf '%s\n' "${!group_of[@]}" | sort)
    flush add user
    [[ -z $only_enrol ]] || return 0

    # Those who were there before join the accounts that are new to the site's lines.
    while read -r name; do
        for account in ${also[$name]:-} "${open[@]}"; do
            [[ -z ${exists["member $name $account"]:-} ]] || continue
            [[ -n $force || -z ${had["member $name $account"]:-}${had["open $account"]:-} ]] || continue
            pairs=$(values_of "$name")
            batches[:$'\t'Account=$account$pairs$'\t'Cluster=$cluster]+=" $name"
        done
    done < <(names user)
    if [[ -n $is_unsure && -z $force ]]; then flush add user 'they are not in that account'; else flush add user; fi
}

# The words that give a user's further association the limits that they have now.
values_of() {
    local keys everybody key current pairs=''
    keys user "$1"
    for key in "${keys[@]}"; do
        [[ ${key%%=*} =~ $readable && ! $key =~ ^(adminlevel|defaultaccount)$ ]] || continue
        current user "$1" "$key"
        [[ ${current:-several} == several ]] || add_pair "$key" "$current"
    done
    printf %s "$pairs"
}

# Nothing is deleted, since jobs may use it.
name_leftovers() {
    local what first second
    while read -r what first second; do
        [[ -z ${wanted["$what $first $second"]:-} ]] || continue
        if [[ $what == made && -n ${exists["$first $second"]:-} && $first == qos ]]; then
            warn "the site's lines no longer have the QOS $second. Once no job has it: sacctmgr remove qos $second"
        elif [[ $what == member && -n ${exists["member $first $second"]:-} ]]; then
            leave "the site's lines no longer put $first in $second" remove user "$first" "Account=$second"
        fi
    done < <(printf '%s\n' "${!had[@]}" | grep -E '^(made|member) ' | sort)
}

run_once() {
    local line
    for line in "${once[@]}"; do
        [[ -z ${had["once $line"]:-} || -n $force ]] || continue
        if [[ -n $is_unsure && -z $force ]]; then
            leave 'this line may have been run before' "$line"
        elif eval "change $line"; then
            record had "once $line" 1
        fi
    done
}

# From 24.11, a slurmctld that has run without slurmdbd has made up an id for the cluster, and does not
# start if the database has another. Without the file that holds the id, it takes the database's; its
# jobs are kept.
register_cluster() {
    local registered
    if [[ -z ${exists['account root']:-} ]]; then
        [[ -z $only_enrol ]] || fail "the database has no cluster $cluster yet; run sacctmgr.sh on the head node"
        change add cluster "$cluster" || exit 2
        exists['account root']=1
    fi
    if [[ -z $only_enrol$dry_run ]] && grep -qs "^$cluster|" "$state/clustername"; then
        registered=$(list cluster "$cluster" format=ControlHost)
        [[ -n $registered ]] || rm "$state/clustername"
    fi
}

# The journal gets a line after each change, so that an interrupted run can be finished.
open_journal() {
    exec 3>/dev/null
    [[ -z $dry_run ]] || return 0
    { mkdir -p "${journal%/*}" && exec 9>"$journal.lock" 3>>"$journal"; } 2>/dev/null ||
        fail "cannot write to ${journal%/*}; run this as root, or with --dry-run"
    flock --wait 600 9 || fail "another run still holds $journal.lock"
    exec 3>>"$journal"
}

apply() {
    local accounts
    open_journal
    read_history
    register_cluster
    limit_licences
    find_newcomers
    mapfile -t accounts < <(entries 'made account' && printf '%s\n' "${group_of[@]}")
    divide_shares account "${accounts[@]}"
    divide_shares user "${!group_of[@]}"
    index_keys
    catch_up
    [[ -n $only_enrol ]] || record had unfinished 1
    add_declared qos
    flush add qos
    update qos
    add_declared account
    add_groups
    flush add account
    update account
    add_users
    update user
    [[ -z $only_enrol ]] || return 0
    run_once
    name_leftovers
    if [[ -n $lacks_journal && -n $has_left ]]; then
        warn "there is no $journal to tell who set those values. To set them all, run this with --force"
    fi
    [[ -z $dry_run && $status != 2 ]] || return 0
    { print_wanted && printf 'had\tapplied\t1\n' && printf 'seen\t%s\n' "${!seen[@]}"; } >"$journal.new"
    mv "$journal.new" "$journal"
}

# Only if all of the site's lines were read: a signal, too, leads here.
trap 'exit 130' INT TERM HUP
trap '(($? == 0)) || exit 2; apply; exit $status' EXIT

# The site. qferry reads these lines back, as long as their words are constants.
