/** Reads the files of Openlava and LSF. */
@NullMarked
package org.qferry.dialects.lsf.site;

import org.jspecify.annotations.NullMarked;
