/**
 * Makes a manager's change in Slurm's own files and database, checks it against slurmctld, and
 * undoes it if that fails.
 */
@NullMarked
package org.qferry.slurm.admin;

import org.jspecify.annotations.NullMarked;
