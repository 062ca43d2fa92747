/** Joins a call of qsub or bsub to its scripts, and writes the call of sbatch. */
@NullMarked
package org.qferry.scripts.call.submit;

import org.jspecify.annotations.NullMarked;
