/** The list of the legacy commands. Each dialect's are in a package of their own. */
@NullMarked
package org.qferry.shims;

import org.jspecify.annotations.NullMarked;
