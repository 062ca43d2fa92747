/** Slurm's compressed lists of host names. */
@NullMarked
package org.qferry.grammars.hostlist;

import org.jspecify.annotations.NullMarked;
