/**
 * The jobs that the scheduler knows, with the counts and indexes that spare it from searching them.
 */
@NullMarked
package org.qferry.scheduler.jobs;

import org.jspecify.annotations.NullMarked;
