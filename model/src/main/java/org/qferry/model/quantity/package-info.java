/** Amounts, as types. A dialect's units end in its reader. */
@NullMarked
package org.qferry.model.quantity;

import org.jspecify.annotations.NullMarked;
