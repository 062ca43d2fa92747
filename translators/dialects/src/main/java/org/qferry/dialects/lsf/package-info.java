/** Openlava, and IBM LSF's later forms. */
@NullMarked
package org.qferry.dialects.lsf;

import org.jspecify.annotations.NullMarked;
