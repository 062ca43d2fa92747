#!/bin/bash
#SBATCH --job-name=hello
#SBATCH --ntasks=1 --mem=256M
#SBATCH --time=1

echo "Hello from Slurm job $SLURM_JOB_ID, with $SLURM_NTASKS task on $SLURM_JOB_NODELIST"
