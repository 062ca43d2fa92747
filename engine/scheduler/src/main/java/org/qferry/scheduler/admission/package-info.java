/** Decides whether a site takes a job, into which queue, and whether it could ever run there. */
@NullMarked
package org.qferry.scheduler.admission;

import org.jspecify.annotations.NullMarked;
