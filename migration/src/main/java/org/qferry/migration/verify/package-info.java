/** Tries an old site's rules on a live Slurm. */
@NullMarked
package org.qferry.migration.verify;

import org.jspecify.annotations.NullMarked;
