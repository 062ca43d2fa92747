/** The server's side of libtorque. */
@NullMarked
package org.qferry.shims.torque.library;

import org.jspecify.annotations.NullMarked;
