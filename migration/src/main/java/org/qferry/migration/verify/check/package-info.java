/** The comparisons of the old system with Slurm, and the differences that they find. */
@NullMarked
package org.qferry.migration.verify.check;

import org.jspecify.annotations.NullMarked;
