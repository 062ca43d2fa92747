# shellcheck shell=bash disable=SC2154  # qsub sets the variables, above this part.
#
# Runs the site's submit filter with qsub's arguments. It reads the script, the header, or our own stdin.

# A site's files may have been copied from its old head node, and the filter with them.
[[ $filter == /* && -x $filter ]] || [[ ! -x $beside ]] || filter=$beside
if [[ $filter != /* || ! -f $filter || ! -x $filter ]]; then
    echo "qsub: invalid submit filter: \"$filter\"" >&2
    exit 1
fi
if [[ -n $script ]]; then
    exec "$filter" "$@" <"$script"
elif [[ -n $header ]]; then
    exec "$filter" "$@" <<<"${header%$'\n'}"
fi
exec "$filter" "$@"
