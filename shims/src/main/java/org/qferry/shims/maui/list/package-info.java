/** Maui's commands that look at jobs, nodes and reservations. */
@NullMarked
package org.qferry.shims.maui.list;

import org.jspecify.annotations.NullMarked;
