/** How jobs are written down, in the database and in the Slurm job records alike. */
@NullMarked
package org.qferry.cluster.format;

import org.jspecify.annotations.NullMarked;
