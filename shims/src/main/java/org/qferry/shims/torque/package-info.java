/** Torque's commands. */
@NullMarked
package org.qferry.shims.torque;

import org.jspecify.annotations.NullMarked;
