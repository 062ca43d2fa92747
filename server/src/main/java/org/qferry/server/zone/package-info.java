/** Reads {@code TZ} as the C library does. Java itself knows only the names of zones. */
@NullMarked
package org.qferry.server.zone;

import org.jspecify.annotations.NullMarked;
