/** Writes a request as sbatch's options, and as shell lines where no option can say it. */
@NullMarked
package org.qferry.scripts.header;

import org.jspecify.annotations.NullMarked;
