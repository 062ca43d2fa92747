/** Finds the mistakes of a site that no single line shows. */
@NullMarked
package org.qferry.sites.doctor;

import org.jspecify.annotations.NullMarked;
