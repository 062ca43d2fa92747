#!/usr/bin/python3
#PBS -t 1-2 -j oe
import os
print(os.environ["PBS_ARRAYID"], os.getcwd())
