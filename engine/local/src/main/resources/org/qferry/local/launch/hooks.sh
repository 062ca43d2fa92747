# shellcheck shell=bash disable=SC2154  # The server sets the variables, above this part.
#
# Runs a site's prolog or epilog ($1) with the server's rights. $2 is the supervisor's status line.

program=${!1}
[[ -n $program ]] || exit 0
spool=$PWD
cd / || exit

# Torque runs its hooks on the first node only, and what they print is part of the job's output.
if [[ -n $torque ]]; then
    arguments=("$id" "$user" "$group" "$name" "$limits" "$queue" "$account")
    if [[ $1 == epilog ]]; then
        read -r _ how code cpu_ms peak_kb _ <<<"$2"
        [[ $how != signal ]] || code=$((256 + code))
        printf -v used 'cput=%02d:%02d:%02d,mem=%dkb' $((cpu_ms / 3600000)) $((cpu_ms / 60000 % 60)) $((cpu_ms / 1000 % 60)) "$peak_kb"
        arguments=("${arguments[@]:0:4}" "$(command -p cat "$spool/pid" 2>/dev/null)" "$limits" "$used" "$queue" "$account" "$code")
    fi
    command -p env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "$program" "${arguments[@]}" >>"$spool/stdout" 2>&1 && exit
    echo "the site's ${1}ue, $program, failed with status $?" >&2
    exit 1
fi

for node in "${nodes[@]}"; do
    command -p env -i "${variables[@]}" SLURMD_NODENAME="$node" SLURM_SCRIPT_CONTEXT="$1_slurmd" \
        PATH=/usr/sbin:/usr/bin:/sbin:/bin "$program" >/dev/null 2>&1 && continue
    echo "the site's $1, $program, failed on $node with status $?" >&2
    [[ $1 == epilog ]] || exit 1
done
