/** The resident server: its home, its socket, its callers, and the package that it runs from. */
@NullMarked
package org.qferry.server;

import org.jspecify.annotations.NullMarked;
