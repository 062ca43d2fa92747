/** Reads Torque's files. */
@NullMarked
package org.qferry.translators.site.torque;

import org.jspecify.annotations.NullMarked;
