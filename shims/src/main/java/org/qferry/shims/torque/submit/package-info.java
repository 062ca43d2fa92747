/** Starting work: qsub. */
@NullMarked
package org.qferry.shims.torque.submit;

import org.jspecify.annotations.NullMarked;
