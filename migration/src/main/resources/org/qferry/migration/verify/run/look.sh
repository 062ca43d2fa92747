# shellcheck shell=bash disable=SC2154  # The variables stand above this part.
# What a tiny job finds on its node, as lines of NAME=VALUE. Its output is there to be delivered.
echo "$name on stdout"
echo "$name on stderr" >&2
exec >"$folder/$SLURM_JOB_ID.facts" || exit

echo "id=${PBS_JOBID-}"
echo "tmpdir=${TMPDIR-}"
if [[ -n $scratch && ${TMPDIR-} == "$scratch"/?* && -O $TMPDIR ]] && : >"$TMPDIR/$name"; then echo writable=yes; fi
# That of the job before this one, if the Epilog has not removed it.
if [[ -n $earlier && -e $earlier ]]; then
    echo left=yes
    rm -f -- "$earlier/$name"
    rmdir -- "$earlier"
fi

if ((${#submit[@]})); then
    if ! command=$(PATH=$commands command -v "${submit[0]}"); then
        echo "unseen=${commands%%:*}"
    else
        (cd -- "$home" && ls -d .qferry{,/slurm{,/*{,/jobs}}}) >"$folder/submitted" 2>/dev/null
        said=$(echo true | "$command" "${submit[@]:1}" 2>&1)
        echo "said=${said//$'\n'/ }"
    fi
fi
exit "$status"
