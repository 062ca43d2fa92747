/** Moves a stopped scheduler's queue to the running qferry. */
@NullMarked
package org.qferry.migration.carry;

import org.jspecify.annotations.NullMarked;
