/** The account of a conversion, as a page and as JSON. */
@NullMarked
package org.qferry.sites.convert.report;

import org.jspecify.annotations.NullMarked;
