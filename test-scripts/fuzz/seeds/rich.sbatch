#!/bin/sh
#SBATCH -N 2-4 -n 8 -c 2 -t 1-2:03:04 --mem-per-cpu=1G --gres=gpu:k80:2 -B 2:2:1 -a 0-15:4%2
#SBATCH -w n[01-03,7]a[1-2] -C "[a*2&b]|(c&d)" -d afterok:1:2+5?singleton --begin=now+1hour
#SBATCH --signal=B:USR1@60 --export=ALL,A=b -o %x-%4a.out -L lic:2 -m block:cyclic
srun true
