/** Slurm's commands that act on jobs, or show them whole: scancel and scontrol. */
@NullMarked
package org.qferry.shims.slurm.control;

import org.jspecify.annotations.NullMarked;
