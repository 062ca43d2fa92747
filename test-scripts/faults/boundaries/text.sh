# shellcheck shell=bash disable=SC2016  # Nothing here is to be expanded.
# Quotes, $(...) and newlines stay text in wrappers, hooks, mail, XML and logs.

nasty=$'a\'b"$(>pwned)`>pwned`;<x>&]]>\001\nBcc: forged\nz'
word='a$(>pwned)`>pwned`<x>&'

# submit_nasty DIRECTORY: each job writes a variable and its argument to its output.
submit_nasty() {
    as user1 mkdir -p "$1/$nasty"
    echo $'#!/bin/sh\nprintf "[%s]" "$VALUE" "$@"' >"$1/show"
    chmod 755 "$1/show"
    (
        cd "$1/$nasty" || exit
        export VALUE=$nasty
        as user1 sbatch -J "$nasty" --comment "$nasty" --mail-type=END --mail-user "$nasty" -o "slurm$nasty" ../show "$nasty"
        as user1 bsub -J "${nasty//]/}" -P "$nasty" -N -u "$nasty" -o "lsf$word" ../show
        as user1 qsub -V -N "$word" -A "$nasty" -m e -M "$nasty" -j oe -o "pbs$word" ../show
    ) >/dev/null
    await is_idle
    same "a variable and an argument, through sbatch" "[$nasty][$nasty]" "$(cat "$1/$nasty/slurm$nasty")"
    has "a variable, through bsub" "[$nasty]" "$(cat "$1/$nasty/lsf$word")"
    has "a variable, through qsub" "[$nasty]" "$(cat "$1/$nasty/pbs$word")"
    same "a command in a user's text" '' "$(find / /tmp /home/user1 -maxdepth 1 -name pwned; find . -name pwned)"
    # A real Slurm sends sbatch's mail itself.
    same "the mails" "$(on_slurm && echo 2 || echo 3)" "$(cat mail.* | grep -c '^\[-')"
    same "a line of a user's making in a log" '' "$(grep -ras '^Bcc' "$QFERRY_HOME"/{logdir,server_priv,server.log})"
}

rm -f mail.*
submit_nasty mail-with-subject
same "a line end in a subject or an address" '' "$(head -qn1 mail.* | grep -av ']$')"
# A real Slurm runs the hooks itself.
on_slurm || has "a name in a hook's variables" "SLURM_JOB_NAME=$nasty" "$(<hook-variables)"
as user1 qstat -x >jobs.xml
xmllint --noout jobs.xml || fail "qstat -x wrote no XML"
same "a name in XML" "$word" "$(xmllint --xpath 'string((//Job_Name)[last()])' jobs.xml)"
same "an element of a user's making" 0 "$(xmllint --xpath 'count(//x)' jobs.xml)"
same "a line of a user's making in a listing" '' "$(listings user1 "$(on_slurm && echo '^s[qca]')" | grep -a '^Bcc')"
on_slurm || same "bacct's complaints about its own log" '' "$(as user1 bacct -l 2>&1 >/dev/null)"

# At an Openlava site the program is called as sendmail is, and the headers are ours to write.
cp -r "${0%/*}/../conformance/openlava/site" openlava
echo "LSB_MAILPROG=$PWD/mailer" >>openlava/lsf.conf
! on_slurm || scontrol create PartitionName=normal Nodes=ALL
qferry start --site openlava >/dev/null 2>&1
rm -f mail.*
submit_nasty sendmail
same "the mails' headers" 'Subject To' "$(for mail in mail.*; do sed -n '2,/^$/s/:.*//p' "$mail"; done | sort -u | xargs)"
same "the mailer's options" '[-oi][--]' "$(head -qn1 mail.* | cut -c1-9 | sort -u)"
