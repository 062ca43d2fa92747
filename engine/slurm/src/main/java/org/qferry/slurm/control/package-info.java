/** Changes to jobs, as calls of scancel and scontrol. */
@NullMarked
package org.qferry.slurm.control;

import org.jspecify.annotations.NullMarked;
