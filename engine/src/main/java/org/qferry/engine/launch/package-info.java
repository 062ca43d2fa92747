/** Starts jobs on this machine under the supervisor, and finds out how they ended. */
@NullMarked
package org.qferry.engine.launch;

import org.jspecify.annotations.NullMarked;
