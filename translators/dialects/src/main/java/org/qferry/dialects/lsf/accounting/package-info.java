/** The lines of lsb.acct, in both directions. */
@NullMarked
package org.qferry.dialects.lsf.accounting;

import org.jspecify.annotations.NullMarked;
