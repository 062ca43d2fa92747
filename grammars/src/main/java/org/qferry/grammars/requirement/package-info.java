/** LSF's resource requirements: the strings of {@code bsub -R} and {@code RES_REQ}. */
@NullMarked
package org.qferry.grammars.requirement;

import org.jspecify.annotations.NullMarked;
