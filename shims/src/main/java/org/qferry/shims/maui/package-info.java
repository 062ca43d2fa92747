/** Maui's commands. */
@NullMarked
package org.qferry.shims.maui;

import org.jspecify.annotations.NullMarked;
