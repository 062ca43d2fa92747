/** Looking at jobs and queues: qstat, qselect and qpeek. */
@NullMarked
package org.qferry.shims.torque.list;

import org.jspecify.annotations.NullMarked;
