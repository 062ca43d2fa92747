# shellcheck shell=bash disable=SC2034  # The qf_ variables are shared with delivery.sh, which stands above.
#
# recover STREAM NODE APPEND UMASK SMALL_PLACE FILE PATH: delivers the spool file of a start that was lost.

stream=$1 node=$2 append=$3 file=$6 path=$7
qf_spool=/
qf_mark_place() { :; }
umask "$4"

if [[ ! -f $file ]] || ! command exec 9>>"$file"; then
    echo "the job was lost, and its $stream was then in $file on $node, which ${HOSTNAME%%.*} does not see" >&2
    exit 0
fi
flock 9
[[ $file -ef /dev/fd/9 ]] || exit 3
# NFS may go on showing a file under the name that it has just had.
[[ $file == "$path" || ! $file -ef $path ]] || exit 3

[[ ! -s $file ]] || printf '\nqferry: this output is cut short: the job was lost on %s.\n' "$node" >&9 2>/dev/null
size=$(qf_size_of "$file")
if [[ -n $path ]] && qf_put "$stream" "$file" "$size" "$path" "$append"; then
    echo "the job was lost, and its $stream until then went to $path" >&2
    [[ $file -ef $path ]] || qf_remove_spool_file "$file"
elif ((size > 0)); then
    qf_keep "$stream" "$file" "$size" "$path" "$5"
else
    echo "the job was lost, and had written nothing to its $stream" >&2
    qf_remove_spool_file "$file"
fi
