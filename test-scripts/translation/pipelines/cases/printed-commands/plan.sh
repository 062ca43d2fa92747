#!/bin/bash
echo "qsub -N planned planned.pbs"
