#!/bin/csh -f
cd $PBS_O_WORKDIR
ls $N.done
