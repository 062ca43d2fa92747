/** qsub's options and {@code #PBS} lines: Torque's, and the PBS Pro forms that scripts carry. */
@NullMarked
package org.qferry.dialects.torque.script;

import org.jspecify.annotations.NullMarked;
