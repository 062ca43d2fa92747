/** Reads a stopped Openlava's journal and job files. */
@NullMarked
package org.qferry.dialects.lsf.queue;

import org.jspecify.annotations.NullMarked;
