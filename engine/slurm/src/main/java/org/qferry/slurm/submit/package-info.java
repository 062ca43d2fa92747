/** Turns an admitted request into one call of sbatch. */
@NullMarked
package org.qferry.slurm.submit;

import org.jspecify.annotations.NullMarked;
