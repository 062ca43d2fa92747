#!/bin/bash
echo "id=\$(qsub -N captured four.pbs)"
