/**
 * Decides which nodes, cores, memory and GPUs a job gets. Start reading at {@link
 * org.qferry.scheduler.placement.Placer}.
 */
@NullMarked
package org.qferry.scheduler.placement;

import org.jspecify.annotations.NullMarked;
