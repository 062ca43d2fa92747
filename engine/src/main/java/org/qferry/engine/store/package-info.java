/** The built-in engine's memory: jobs in SQLite, in a versioned format. */
@NullMarked
package org.qferry.engine.store;

import org.jspecify.annotations.NullMarked;
