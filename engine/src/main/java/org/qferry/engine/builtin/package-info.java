/** The Cluster that runs jobs on this machine: the scheduler, the store and the runner, joined. */
@NullMarked
package org.qferry.engine.builtin;

import org.jspecify.annotations.NullMarked;
