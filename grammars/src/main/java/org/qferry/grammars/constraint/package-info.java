/** Slurm's expressions over node features. */
@NullMarked
package org.qferry.grammars.constraint;

import org.jspecify.annotations.NullMarked;
