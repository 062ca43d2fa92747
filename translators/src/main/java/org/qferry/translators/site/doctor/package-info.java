/** Finds the mistakes of a site that no single line shows. */
@NullMarked
package org.qferry.translators.site.doctor;

import org.jspecify.annotations.NullMarked;
