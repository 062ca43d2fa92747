qsub() { command qsub -N from_the_site "$@"; }
