/**
 * A request, worked out for one queue into the plain numbers and sets of nodes that placement
 * needs.
 */
@NullMarked
package org.qferry.scheduler.demand;

import org.jspecify.annotations.NullMarked;
