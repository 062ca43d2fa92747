/**
 * What the long listings and the histories share: running text, tables of limits, and intervals of
 * time.
 */
@NullMarked
package org.qferry.shims.lsf.report;

import org.jspecify.annotations.NullMarked;
