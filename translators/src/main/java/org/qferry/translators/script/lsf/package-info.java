/** bsub's options and {@code #BSUB} lines: Openlava's, and IBM LSF's later ones. */
@NullMarked
package org.qferry.translators.script.lsf;

import org.jspecify.annotations.NullMarked;
