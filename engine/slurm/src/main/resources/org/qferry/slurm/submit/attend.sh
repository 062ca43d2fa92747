# shellcheck shell=bash
#
# attend FOLDER SPARE_FOLDER SRUN [OPTION...]: runs an interactive job's batch script on our streams, ends the
# job, and exits with the script's status. allocate.sh has made one of the folders.

folder=$1
[[ -d $folder ]] || folder=$2
shift 2

until [[ -e $folder/variables ]]; do
    if [[ -s $folder/ended || ! -d $folder ]]; then
        command -p grep -E 'error|revoked' -- "$folder/log" >&2
        exit 255
    fi
    command -p sleep 0.05
done
# shellcheck source=/dev/null
source "$folder/variables"

# Otherwise a prompt would wait for its line's end.
[[ ! -t 1 ]] || set -- "$@" --unbuffered
# srun passes these on to the job.
trap : INT QUIT USR1 USR2
"$@" /bin/bash -p "$folder/batch"
status=$?
[[ ! -s $folder/status ]] || read -r status <"$folder/status"
: >"$folder/over"
echo "$status" 1<>"$folder/end"
exit "$status"
