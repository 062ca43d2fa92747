/**
 * What turns a started job into a Torque, Openlava or Slurm one: its wrapper, its variables and its
 * last signals.
 */
@NullMarked
package org.qferry.cluster.wrapper;

import org.jspecify.annotations.NullMarked;
