/** Reads the files of Openlava and LSF. */
@NullMarked
package org.qferry.translators.site.lsf;

import org.jspecify.annotations.NullMarked;
