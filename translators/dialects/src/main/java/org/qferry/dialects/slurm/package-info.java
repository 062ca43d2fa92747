/** What Slurm calls things: the names that it allows, and the variables that it gives a job. */
@NullMarked
package org.qferry.dialects.slurm;

import org.jspecify.annotations.NullMarked;
