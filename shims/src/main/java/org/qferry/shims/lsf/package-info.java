/** Openlava's commands. */
@NullMarked
package org.qferry.shims.lsf;

import org.jspecify.annotations.NullMarked;
