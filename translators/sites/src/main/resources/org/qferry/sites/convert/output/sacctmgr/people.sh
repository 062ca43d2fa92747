# shellcheck shell=bash disable=SC2034,SC2154 # a part of sacctmgr.sh
# ---- Who the people are ----------------------------------------------------------------------------

lookup() { xargs -rd '\n' getent "$1" -- || (($? == 123)); }

# The passwd entries of whoever may be a person. A directory such as SSSD's answers for a name, but
# lists nobody. So this also asks for the owners of home directories, the members of the groups that are
# accounts, and those who have called slurmctld, if only to be refused.
candidates() {
    local known parents
    known=$(getent passwd && { names user && entries named; } | lookup passwd)
    mapfile -t parents < <({ cut -d: -f3,6 <<<"$known" | sed -nE 's#^([5-9][0-9]{2}|[0-9]{4,}):(/.+)/[^/]+/?$#\2#p' &&
        echo /home; } | sort -u)
    echo "$known"
    {
        timeout 60 find -H "${parents[@]}" -mindepth 1 -maxdepth 1 -printf '%f\n%U\n' 2>/dev/null || true
        { names account && entries 'made account'; } | lookup group | cut -d: -f4 | tr , '\n'
        [[ -z $only_enrol ]] || timeout 20 sdiag 2>/dev/null | sed -nE '/by user/,/^$/s/.*\( *([0-9]+)\).*/\1/p' || true
    } | sort -u | { grep -vxFf <(cut -d: -f1,3 <<<"$known" | tr : '\n') || true; } | lookup passwd
}

# Sets `group_of` for each user who is to be enrolled.
declare -A group_of=()
find_newcomers() {
    local rows name uid gid shell group least slurm_user
    local -A groups=() is_local=() found=()
    least=$(sed -nE 's/^\s*UID_MIN\s+([0-9]+).*/\1/p' /etc/login.defs 2>/dev/null) || true
    slurm_user=$(setting SlurmUser)
    while IFS=: read -r name _; do is_local[${name:-:}]=1; done </etc/passwd
    if ((${#asked[@]})); then rows=$(printf '%s\n' "${asked[@]}" | lookup passwd); else rows=$(candidates); fi
    while IFS=: read -r name _ uid gid _ _ shell; do
        [[ -n $name ]] || continue
        found[$name]=1 found[$uid]=1
        [[ $uid != 0 && -z ${exists["user ${name,,}"]:-} ]] || continue
        if ((${#asked[@]} == 0)); then
            [[ -z ${seen["user ${name,,}"]:-}${live["user ${name,,} adminlevel"]:-} ]] || continue
            if [[ -z ${wanted["named $name"]:-} ]]; then
                # A directory that is older than this host may have people from 500 on.
                if [[ -n ${is_local[$name]:-} ]]; then group=${least:-1000}; else group=500; fi
                ((uid >= ${UID_MIN:-$group} && uid != 65534 && uid < 4294967294)) || continue
                [[ ! $shell =~ /(nologin|false)$ && $name != "$slurm_user" ]] || continue
            fi
        fi
        if [[ ! $name =~ ^[[:alnum:]_][[:alnum:]_.@$-]*$ ]]; then
            warn "$name is not enrolled: sacctmgr cannot take that name"
            [[ -z $only_enrol ]] || status=1
            record seen "user ${name,,}"
            continue
        fi
        if [[ -z ${groups[$gid]:-} ]]; then
            group=$(getent group "$gid") || group=group$gid
            group=${group%%:*}
            groups[$gid]=${group//[^[:alnum:]_.-]/_}
        fi
        group_of[$name]=${groups[$gid],,}
    done <<<"$rows"
    for name in "${asked[@]}"; do
        [[ -n ${found[${name:-:}]:-} ]] || { warn "this host has no user $name" && status=1; }
    done
    [[ -z $only_enrol ]] || return 0
    while read -r name; do
        [[ -n ${found[$name]:-}${had["named $name"]:-} ]] || warn "this host has no user $name"
    done < <(entries named)
    # The site's own groups may have members that this host does not know.
    while read -r name group; do
        [[ -n ${group_of[$name]:-}${seen["user $name"]:-} ]] || group_of[$name]=$group
    done < <(entries member)
}
