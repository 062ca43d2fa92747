# shellcheck shell=bash disable=SC2154  # The server sets the variables, above this part.
#
# Runs a site's prolog or epilog ($1), once for each of the job's nodes, with the server's rights.

program=${!1}
[[ -n $program ]] || exit 0
cd / || exit
for node in "${nodes[@]}"; do
    command -p env -i "${variables[@]}" SLURMD_NODENAME="$node" SLURM_SCRIPT_CONTEXT="$1_slurmd" \
        PATH=/usr/sbin:/usr/bin:/sbin:/bin "$program" >/dev/null 2>&1 && continue
    echo "the site's $1, $program, failed on $node with status $?" >&2
    [[ $1 == epilog ]] || exit 1
done
