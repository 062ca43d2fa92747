/** Counts the calls of the old commands, for {@code qferry adoption}. */
@NullMarked
package org.qferry.server.usage;

import org.jspecify.annotations.NullMarked;
