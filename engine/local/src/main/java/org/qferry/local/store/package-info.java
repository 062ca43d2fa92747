/** The built-in engine's memory: jobs in SQLite, in a versioned format. */
@NullMarked
package org.qferry.local.store;

import org.jspecify.annotations.NullMarked;
