/**
 * Writes the model of an old site as Slurm's files. Start at {@link
 * org.qferry.sites.convert.slurm.SlurmWriter}.
 */
@NullMarked
package org.qferry.sites.convert.slurm;

import org.jspecify.annotations.NullMarked;
