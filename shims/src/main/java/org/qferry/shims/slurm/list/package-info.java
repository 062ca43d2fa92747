/** Slurm's commands that print tables: squeue, sinfo and sacct. */
@NullMarked
package org.qferry.shims.slurm.list;

import org.jspecify.annotations.NullMarked;
