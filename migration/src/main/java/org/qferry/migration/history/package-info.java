/** Reads a site's history from its accounting logs, whichever system wrote them. */
@NullMarked
package org.qferry.migration.history;

import org.jspecify.annotations.NullMarked;
