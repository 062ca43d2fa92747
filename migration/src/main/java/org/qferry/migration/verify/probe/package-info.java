/** The jobs that try a site's rules, and what the model of the old system does with them. */
@NullMarked
package org.qferry.migration.verify.probe;

import org.jspecify.annotations.NullMarked;
