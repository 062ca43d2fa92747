/**
 * Writes the model of an old site as Slurm's files. Start at {@link
 * org.qferry.translators.convert.slurm.SlurmWriter}.
 */
@NullMarked
package org.qferry.translators.convert.slurm;

import org.jspecify.annotations.NullMarked;
