/** The accounting log, lsb.acct, and the command that sums it up. */
@NullMarked
package org.qferry.shims.lsf.accounting;

import org.jspecify.annotations.NullMarked;
