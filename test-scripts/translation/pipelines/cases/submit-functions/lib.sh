#!/bin/bash
lsf_job() {
    echo "submitting $*" >&2
    bsub -q long -W 10 "$@" | sed 's/Job <//; s/>.*//'
}
