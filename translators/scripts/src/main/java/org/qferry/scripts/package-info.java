/**
 * Turns PBS and LSF job scripts into Slurm ones. Start at {@link org.qferry.scripts.Translator}.
 */
@NullMarked
package org.qferry.scripts;

import org.jspecify.annotations.NullMarked;
