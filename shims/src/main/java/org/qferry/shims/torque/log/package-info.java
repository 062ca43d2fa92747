/** The accounting log, and tracejob. */
@NullMarked
package org.qferry.shims.torque.log;

import org.jspecify.annotations.NullMarked;
