/** {@code showstats}: what jobs have used lately. */
@NullMarked
package org.qferry.shims.maui.statistics;

import org.jspecify.annotations.NullMarked;
