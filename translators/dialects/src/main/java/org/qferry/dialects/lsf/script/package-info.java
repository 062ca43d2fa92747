/** bsub's options and {@code #BSUB} lines: Openlava's, and IBM LSF's later ones. */
@NullMarked
package org.qferry.dialects.lsf.script;

import org.jspecify.annotations.NullMarked;
