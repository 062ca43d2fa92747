#!/bin/bash
#PBS -j oe
cd ${PBS_O_WORKDIR:-.}
echo "$1 ${PBS_NP:-none} ${PBS_JOBID:+job}" > $1.res
