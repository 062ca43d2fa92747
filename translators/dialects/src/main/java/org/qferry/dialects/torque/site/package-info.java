/** Reads Torque's files. */
@NullMarked
package org.qferry.dialects.torque.site;

import org.jspecify.annotations.NullMarked;
