/** Puts the jobs of an old system into Slurm, each as its owner. */
@NullMarked
package org.qferry.slurm.carry;

import org.jspecify.annotations.NullMarked;
