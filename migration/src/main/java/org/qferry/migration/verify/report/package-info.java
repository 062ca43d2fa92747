/** The outcome of a verification, as text, HTML and JSON. */
@NullMarked
package org.qferry.migration.verify.report;

import org.jspecify.annotations.NullMarked;
