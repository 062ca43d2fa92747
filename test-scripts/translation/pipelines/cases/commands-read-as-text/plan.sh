#!/bin/bash
echo "qsub -N planned three.pbs"
