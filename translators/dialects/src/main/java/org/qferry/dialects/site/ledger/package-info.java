/** What became of each setting of a site's files, and why. */
@NullMarked
package org.qferry.dialects.site.ledger;

import org.jspecify.annotations.NullMarked;
