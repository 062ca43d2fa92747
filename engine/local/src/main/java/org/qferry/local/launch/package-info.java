/** Starts jobs on this machine under the supervisor, and finds out how they ended. */
@NullMarked
package org.qferry.local.launch;

import org.jspecify.annotations.NullMarked;
