/** Writes bash in which users' text stays text. */
@NullMarked
package org.qferry.dialects.shell;

import org.jspecify.annotations.NullMarked;
