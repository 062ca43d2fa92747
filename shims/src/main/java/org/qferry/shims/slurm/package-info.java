/** Slurm's commands, for the built-in engine: the list of them, and how they show a job. */
@NullMarked
package org.qferry.shims.slurm;

import org.jspecify.annotations.NullMarked;
