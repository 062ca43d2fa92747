# shellcheck shell=bash
# What one account of a shared server cannot do to another, or to root.
# shellcheck source=test-scripts/faults/checks.sh
. "${0%/*}/checks.sh"

site=${QFERRY_HOME%/*}/site
cat >hook <<END
#!/bin/bash
env >>$PWD/hook-variables
[[ \$SLURM_JOB_NAME/\$SLURM_SCRIPT_CONTEXT != lingers/epilog* ]] || { $PWD/gate epilog; touch $PWD/epilog-ended; }
END
cat >mailer <<END
#!/bin/bash
{ printf '[%s]' "\$@"; echo; cat; } >"$PWD/mail.\$\$"
END
chmod 755 hook mailer
printf '%s\n' "Prolog=$PWD/hook" "Epilog=$PWD/hook" "MailProg=$PWD/mailer" >>"$site/slurm.conf"
parts=(others root text callers)
if on_slurm; then
    tail -n 3 "$site/slurm.conf" | grep -v MailProg >>"$SLURM_CONF"
    badmin reconfig >/dev/null 2>&1
    parts=(others root records text callers)
fi
scontrol reconfigure
await sinfo

# The files that qferry keeps for jobs.
# shellcheck disable=SC2317  # The parts call it.
qferry_files() {
    find "$QFERRY_HOME" "$@"
    find . -name '.qferry*' "$@"
    ! on_slurm || find /home/user1/.qferry "$@"
    ! on_slurm || find /var/tmp -maxdepth 2 -path '/var/tmp/.qferry.*' -user user1 "$@"
}

for part in "${parts[@]}"; do
    # shellcheck source=/dev/null
    . "${0%/*}/boundaries/$part.sh"
done
finish
