/** The account of a conversion, as a page and as JSON. */
@NullMarked
package org.qferry.translators.convert.report;

import org.jspecify.annotations.NullMarked;
