import os
for c in range(1, 3):
    os.system("qsub -v chrom=%d -N fit_%d -j oe job.sh" % (c, c))
