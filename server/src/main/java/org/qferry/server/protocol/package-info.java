/** The server's side of its talk with the launcher. */
@NullMarked
package org.qferry.server.protocol;

import org.jspecify.annotations.NullMarked;
