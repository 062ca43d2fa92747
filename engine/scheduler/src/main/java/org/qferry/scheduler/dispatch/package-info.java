/**
 * Decides which of the jobs that are ready start now: their order, who blocks whom, and backfill.
 */
@NullMarked
package org.qferry.scheduler.dispatch;

import org.jspecify.annotations.NullMarked;
