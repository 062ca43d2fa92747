report() { echo "$PBS_JOBNAME has $PBS_NP in $PBS_QUEUE"; }
