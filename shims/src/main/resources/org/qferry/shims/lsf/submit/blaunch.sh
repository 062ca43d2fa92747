# shellcheck shell=bash
#
# blaunch: runs a command on hosts of the enclosing job, once for each time that a host is named.
# It exits with the highest of the tasks' statuses.

usage='Usage: blaunch [-n] [-u host_file | -z "host..." | host] [-use-login-shell | -no-shell] command [argument...]'
fail() {
    echo "$1" >&2
    exit 255
}

input=0 shell=/bin/sh named=() hosts_given=''
take_options() {
    taken=$#
    while [[ ${1-} == -* ]]; do
        case $1 in
            -h) echo "$usage" >&2 && exit 0 ;;
            -n) input=none ;;
            -no-shell) shell='' ;;
            -use-login-shell) shell=${SHELL:-/bin/sh} ;;
            -z | -u)
                [[ $# -gt 1 && -z $hosts_given ]] || fail "$usage"
                list=$2 hosts_given=yes
                if [[ $1 == -u ]]; then list=$(command -p cat -- "$2") || fail "blaunch: cannot read the host file $2"; fi
                read -d '' -ra named <<<"${list//$'\r'/}"
                shift
                ;;
            # MPI libraries call it in place of ssh, with ssh's options.
            -[bcEeFiJLlmOopRSw]) shift ;;
        esac
        shift
    done
    taken=$((taken - $#))
}
take_options "$@"
shift "$taken"

[[ -n ${LSB_JOBID-} && -n ${LSB_MCPU_HOSTS-} ]] || fail 'blaunch: it can be run only inside a job that bsub has submitted'
declare -A slots counts
read -ra pairs <<<"$LSB_MCPU_HOSTS"
for ((at = 0; at < ${#pairs[@]}; at += 2)); do slots[${pairs[at]}]=${pairs[at + 1]}; done

if [[ -z $hosts_given && $# -gt 1 && -n $1 && -n ${slots[$1]-} ]]; then
    named=("$1") hosts_given=yes
    shift
    take_options "$@"
    shift "$taken"
fi
(($#)) || fail "$usage"

hosts=()
for host in "${named[@]}"; do
    [[ -n ${slots[$host]-} ]] || fail "blaunch: host <$host> is not allocated to job <$LSB_JOBID>"
    count=${counts[$host]-0}
    ((count)) || hosts+=("$host")
    counts[$host]=$((count + 1))
done
[[ -z $hosts_given || ${#hosts[@]} -gt 0 ]] || fail 'blaunch: the list of hosts is empty'

# As with rsh, the words are joined and a shell reads them again.
[[ -z $shell ]] || set -- "$shell" -c "$*"
# shellcheck disable=SC2016  # Each task's shell expands it.
numbered='export LSF_PM_TASKID=$(($0 + SLURM_PROCID + 1)); exec "$@"'
step=(srun --overlap --overcommit --preserve-env)

if [[ -z $hosts_given ]]; then
    # Left to itself, srun would spread the tasks evenly.
    for ((at = 0; at < ${#pairs[@]}; at += 2)); do
        hosts+=("${pairs[at]}") counts[${pairs[at]}]=${pairs[at + 1]}
        ((pairs[at + 1] == pairs[1])) || uneven=yes
    done
    [[ -n ${uneven-} ]] ||
        exec "${step[@]}" --input="$input" --ntasks="$LSB_DJOB_NUMPROC" /bin/sh -c "$numbered" 0 "$@"
fi

first=0 steps=()
for host in "${hosts[@]}"; do
    count=${counts[$host]}
    on_host=("${step[@]}" --input="$input" --nodes=1 --nodelist="$host" --ntasks="$count" /bin/sh -c "$numbered" "$first" "$@")
    ((${#hosts[@]} > 1)) || exec "${on_host[@]}"
    # A background child would otherwise be deaf to SIGINT, which bkill sends first.
    (trap - INT QUIT && exec "${on_host[@]}") <&0 &
    steps+=($!)
    first=$((first + count)) input=none
done

worst=0
for started in "${steps[@]}"; do
    wait "$started"
    status=$?
    ((status <= worst)) || worst=$status
done
exit "$worst"
