/** The lines of lsb.acct, in both directions. */
@NullMarked
package org.qferry.translators.accounting.lsf;

import org.jspecify.annotations.NullMarked;
