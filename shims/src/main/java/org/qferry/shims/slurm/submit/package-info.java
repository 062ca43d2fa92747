/** Slurm's commands that ask for resources, or start tasks on them: sbatch, salloc and srun. */
@NullMarked
package org.qferry.shims.slurm.submit;

import org.jspecify.annotations.NullMarked;
