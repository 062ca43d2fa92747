/** The back end that runs jobs on this machine: the scheduler, the store and the runner, joined. */
@NullMarked
package org.qferry.local;

import org.jspecify.annotations.NullMarked;
