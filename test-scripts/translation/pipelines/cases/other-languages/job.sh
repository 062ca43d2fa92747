#!/bin/bash
#PBS -l nodes=1:ppn=2
echo "$chrom $PBS_NP $PWD"
