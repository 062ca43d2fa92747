/** The server's side of its talk with the launcher. */
@NullMarked
package org.qferry.cli.protocol;

import org.jspecify.annotations.NullMarked;
