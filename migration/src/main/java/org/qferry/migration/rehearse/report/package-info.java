/** Writes a rehearsal out: for a browser, for programs, for a spreadsheet and for a terminal. */
@NullMarked
package org.qferry.migration.rehearse.report;

import org.jspecify.annotations.NullMarked;
