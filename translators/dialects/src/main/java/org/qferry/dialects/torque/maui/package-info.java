/** Reads Maui's files. */
@NullMarked
package org.qferry.dialects.torque.maui;

import org.jspecify.annotations.NullMarked;
