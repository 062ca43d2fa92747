/** Writes the old systems' accounting logs from what Slurm shows, each record once. */
@NullMarked
package org.qferry.slurm.log;

import org.jspecify.annotations.NullMarked;
