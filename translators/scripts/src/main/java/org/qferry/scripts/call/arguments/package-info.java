/**
 * Reads the arguments of qsub and bsub, wherever a script keeps them, and shares Slurm's options
 * out among those places.
 */
@NullMarked
package org.qferry.scripts.call.arguments;

import org.jspecify.annotations.NullMarked;
