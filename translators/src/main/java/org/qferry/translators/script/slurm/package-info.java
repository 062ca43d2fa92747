/** sbatch's options and {@code #SBATCH} lines. */
@NullMarked
package org.qferry.translators.script.slurm;

import org.jspecify.annotations.NullMarked;
