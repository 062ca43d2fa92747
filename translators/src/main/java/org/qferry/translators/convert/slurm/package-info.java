/** Writes the model of an old site as Slurm's files. */
@NullMarked
package org.qferry.translators.convert.slurm;

import org.jspecify.annotations.NullMarked;
