# shellcheck shell=bash
#
# pbsdsh: starts a program on some of a job's processors, each copy as a step of its own.
# It exits with the first status that is not 0.

usage() {
    echo 'Usage: pbsdsh [-c copies | -n processor | -h host | -u] [-s] [-v] program [argument]...' >&2
    exit 1
}

fail() {
    echo "pbsdsh: $1" >&2
    exit 1
}

copies='' only='' host='' unique='' in_turn='' verbose=''
# Tasks always write to our streams and get our variables, which is what -o, -e and -E ask for.
while getopts c:n:h:usvoe:E option; do
    case $option in
        c) copies=$OPTARG ;;
        n) only=$OPTARG ;;
        h) host=$OPTARG ;;
        u) unique=yes ;;
        s) in_turn=yes ;;
        v) verbose=yes ;;
        o | e | E) ;;
        *) usage ;;
    esac
done
shift $((OPTIND - 1))
[[ $# -gt 0 && ${copies:-0} =~ ^[0-9]{1,9}$ && ${only:-0} =~ ^[0-9]{1,9}$ && (-z $copies || -z $only) ]] || usage
[[ ${QFERRY_TEACH:-0} == 0 ]] || echo "slurm: srun ${unique:+--ntasks-per-node=1 }PROGRAM" >&2
[[ -n ${PBS_ENVIRONMENT-} && -r ${PBS_NODEFILE-} ]] || fail 'not executing under PBS'
mapfile -t hosts <"$PBS_NODEFILE"

declare -A node_of
chosen=()
for processor in "${!hosts[@]}"; do
    name=${hosts[processor]}
    if [[ -z ${node_of[$name]-} ]]; then
        node_of[$name]=${#node_of[@]}
    elif [[ -n $unique$host ]]; then
        continue
    fi
    [[ -n $host && $name != "$host" ]] || chosen+=("$processor")
done
((${#chosen[@]})) || fail "$host not found"
if [[ -n $only ]]; then
    ((10#$only < ${#hosts[@]})) || fail "only ${#hosts[@]} nodes available"
    chosen=($((10#$only)))
elif [[ -n $copies ]]; then
    ((10#$copies <= ${#chosen[@]})) || fail "only ${#chosen[@]} nodes available"
    chosen=("${chosen[@]:0:10#$copies}")
fi

# A task leaves its status in a file's name, so that srun has nothing to say about it and no disk
# is too full for it. Under Slurm, the node file is in a folder that every node sees.
for folder in "${PBS_NODEFILE%/*}" "${TMPDIR:-/tmp}"; do
    statuses=$(command -p mktemp -d -p "$folder" 2>/dev/null) && break
done
[[ -n $statuses ]] || fail "cannot write to $folder"
trap 'command -p rm -r "$statuses"' EXIT
for processor in "${chosen[@]}"; do
    [[ -z $verbose ]] || echo "pbsdsh: spawned task $processor" >&2
    name=${hosts[processor]}
    # shellcheck disable=SC2016  # The task's own shell expands these.
    PBS_NODENUM=${node_of[$name]} PBS_VNODENUM=$processor PBS_TASKNUM=$((processor + 2)) QFERRY_TEACH='' PATH=$QFERRY_PATH:$PATH \
        srun --overlap --preserve-env --nodes=1 --ntasks=1 --nodelist="$name" --input=none --chdir="${PBS_O_INITDIR:-$HOME}" \
        /bin/bash -c 'file=$1; shift; "$@"; : >"$file.$?"' pbsdsh "$statuses/$processor" "$@" &
    [[ -z $in_turn ]] || wait
done
wait

result=0
for processor in "${chosen[@]}"; do
    status=254
    for file in "$statuses/$processor".*; do [[ ! -e $file ]] || status=${file##*.}; done
    [[ $status == 0 && -z $verbose ]] || echo "pbsdsh: task $processor exit status $status" >&2
    ((result)) || result=$status
done
exit "$result"
