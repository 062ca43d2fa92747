/** Reads what hardware reports tell of a site's nodes. */
@NullMarked
package org.qferry.dialects.site.inventory;

import org.jspecify.annotations.NullMarked;
