print "$ENV{PBS_JOBNAME} ", `wc -l < $ENV{PBS_NODEFILE}`;
