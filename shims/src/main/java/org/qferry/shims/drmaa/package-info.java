/** The server's side of libdrmaa: DRMAA 1.0, with Torque's or LSF's options. */
@NullMarked
package org.qferry.shims.drmaa;

import org.jspecify.annotations.NullMarked;
