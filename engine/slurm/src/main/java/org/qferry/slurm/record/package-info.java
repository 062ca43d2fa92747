/** What Slurm has no place for, kept for each job in its owner's home. */
@NullMarked
package org.qferry.slurm.record;

import org.jspecify.annotations.NullMarked;
