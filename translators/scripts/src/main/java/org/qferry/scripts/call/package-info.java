/**
 * Calls of the old commands: which they are, what script each submits, and the Slurm command that
 * takes its place. Start at {@link org.qferry.scripts.call.OldCall}.
 */
@NullMarked
package org.qferry.scripts.call;

import org.jspecify.annotations.NullMarked;
