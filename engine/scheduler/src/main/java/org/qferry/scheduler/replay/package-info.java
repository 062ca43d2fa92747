/** Runs a history of jobs through the scheduler, in simulated time. */
@NullMarked
package org.qferry.scheduler.replay;

import org.jspecify.annotations.NullMarked;
