/** What the reports' CSV files share. */
@NullMarked
package org.qferry.migration.csv;

import org.jspecify.annotations.NullMarked;
