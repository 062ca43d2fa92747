/**
 * The built-in engine's state machine: events in, decisions out. It reads no clock and starts no
 * process.
 */
@NullMarked
package org.qferry.scheduler.queue;

import org.jspecify.annotations.NullMarked;
