/** Finds where a call gets its job's script, and how that is put together. */
@NullMarked
package org.qferry.scripts.call.source;

import org.jspecify.annotations.NullMarked;
