/** sbatch's options and {@code #SBATCH} lines. */
@NullMarked
package org.qferry.dialects.slurm.script;

import org.jspecify.annotations.NullMarked;
