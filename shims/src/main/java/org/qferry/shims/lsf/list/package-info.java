/** The commands that show jobs. */
@NullMarked
package org.qferry.shims.lsf.list;

import org.jspecify.annotations.NullMarked;
