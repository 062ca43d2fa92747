#!/bin/bash
# Standing reservations. Written by qferry convert.
#
# Run it as root once slurmctld is up. One that exists already is left as it is. Slurm takes
# Duration=UNLIMITED as a year, so run this again when such a reservation ends.
set -euo pipefail

# scontrol create, where StartTime=Mon,Tue@08:00:00 is that time on the next of those days.
reserve() {
    local word words=() ahead
    scontrol show reservation "${1#*=}" >/dev/null 2>&1 && return
    for word; do
        if [[ $word == StartTime=*@* ]]; then
            for ahead in 0 1 2 3 4 5 6 7; do
                if [[ ${word%@*} == *$(LC_ALL=C date -d "+$ahead days" +%a)* ]] &&
                    [[ $ahead -gt 0 || ${word#*@} > $(date +%T) ]]; then
                    break
                fi
            done
            word=StartTime=$(date -d "+$ahead days" +%F)T${word#*@}
        fi
        words+=("$word")
    done
    scontrol create "${words[@]}"
}

# The site. qferry reads these lines back, as long as their words are constants.
# maui.cfg:10
reserve ReservationName=course StartTime=now Duration=UNLIMITED Nodes=n1 Users=ann Flags=MAGNETIC,FLEX,IGNORE_JOBS
# maui.cfg:11
reserve ReservationName=demo StartTime=now Duration=UNLIMITED Nodes=n2 Users=ann Flags=MAGNETIC,FLEX,IGNORE_JOBS
