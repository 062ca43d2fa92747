/** What the readers of a stopped scheduler's queue make of it, in no dialect's terms. */
@NullMarked
package org.qferry.dialects.queue;

import org.jspecify.annotations.NullMarked;
