/** Writes a request as sbatch's options, and as shell lines where no option can say it. */
@NullMarked
package org.qferry.translators.translate.header;

import org.jspecify.annotations.NullMarked;
