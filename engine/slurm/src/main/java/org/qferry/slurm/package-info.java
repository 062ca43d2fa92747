/** The back end that drives a real Slurm through its commands, run as each caller. */
@NullMarked
package org.qferry.slurm;

import org.jspecify.annotations.NullMarked;
