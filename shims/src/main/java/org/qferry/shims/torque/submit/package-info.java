/** Starting work: qsub, and pbsdsh inside a job. */
@NullMarked
package org.qferry.shims.torque.submit;

import org.jspecify.annotations.NullMarked;
