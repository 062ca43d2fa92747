/**
 * Calls Slurm's commands as the caller, and tells a refusal from a controller that does not answer.
 */
@NullMarked
package org.qferry.slurm.command;

import org.jspecify.annotations.NullMarked;
