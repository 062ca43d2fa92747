/** Reads Maui's files. */
@NullMarked
package org.qferry.translators.site.maui;

import org.jspecify.annotations.NullMarked;
