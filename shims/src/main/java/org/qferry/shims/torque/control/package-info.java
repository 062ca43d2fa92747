/** Changing jobs: qdel, qhold, qalter and their kin. */
@NullMarked
package org.qferry.shims.torque.control;

import org.jspecify.annotations.NullMarked;
