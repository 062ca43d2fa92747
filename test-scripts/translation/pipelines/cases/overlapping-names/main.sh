#!/bin/bash
cd $PBS_O_WORKDIR
. ./settings.sh; echo $x; wc -l < settings.sh
