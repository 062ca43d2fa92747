/**
 * Calls of the old commands: which they are, what a script does with their answers, and Slurm's
 * command for those that submit nothing. Start at {@link org.qferry.scripts.call.OldCall}.
 */
@NullMarked
package org.qferry.scripts.call;

import org.jspecify.annotations.NullMarked;
