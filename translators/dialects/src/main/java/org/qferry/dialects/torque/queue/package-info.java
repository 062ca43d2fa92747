/**
 * Reads a stopped pbs_server's jobs, arrays and accounting, and Maui's holds, reservations and past
 * use.
 */
@NullMarked
package org.qferry.dialects.torque.queue;

import org.jspecify.annotations.NullMarked;
