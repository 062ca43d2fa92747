/**
 * Decides which nodes, cores, memory and GPUs a job gets. Start reading at {@link
 * org.qferry.engine.placement.Placer}.
 */
@NullMarked
package org.qferry.engine.placement;

import org.jspecify.annotations.NullMarked;
