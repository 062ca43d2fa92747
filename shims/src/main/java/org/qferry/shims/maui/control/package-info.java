/** Maui's commands that change jobs and reservations. */
@NullMarked
package org.qferry.shims.maui.control;

import org.jspecify.annotations.NullMarked;
