/**
 * Declares each old command: its options, its usage and its Slurm equivalent. The shims run what is
 * declared here, and {@code translate} names the equivalents.
 */
@NullMarked
package org.qferry.scripts.commands;

import org.jspecify.annotations.NullMarked;
