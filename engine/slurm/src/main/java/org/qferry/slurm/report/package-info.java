/** Reads Slurm's plans, limits, shares, priorities and load, for the reporting commands. */
@NullMarked
package org.qferry.slurm.report;

import org.jspecify.annotations.NullMarked;
