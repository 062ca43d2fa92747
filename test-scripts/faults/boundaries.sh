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
scontrol reconfigure

for part in others root text callers; do
    # shellcheck source=/dev/null
    . "${0%/*}/boundaries/$part.sh"
done
finish
