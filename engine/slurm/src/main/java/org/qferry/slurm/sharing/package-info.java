/** Answers of Slurm's that serve many commands. */
@NullMarked
package org.qferry.slurm.sharing;

import org.jspecify.annotations.NullMarked;
