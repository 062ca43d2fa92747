/** Runs tiny jobs on Slurm, and compares what becomes of them with what the old site would do. */
@NullMarked
package org.qferry.migration.verify.run;

import org.jspecify.annotations.NullMarked;
