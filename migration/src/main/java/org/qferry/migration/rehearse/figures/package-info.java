/**
 * What a rehearsal comes to. The records here are also the format of summary.json, so their
 * components keep their names.
 */
@NullMarked
package org.qferry.migration.rehearse.figures;

import org.jspecify.annotations.NullMarked;
