/**
 * What all the readers of sites share: lines, values, tables of rules, and a site under
 * construction.
 */
@NullMarked
package org.qferry.dialects.site.reading;

import org.jspecify.annotations.NullMarked;
