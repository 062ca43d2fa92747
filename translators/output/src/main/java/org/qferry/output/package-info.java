/**
 * The one way in which translate, convert and rehearse write files: whole, never over an input, and
 * over anyone else's file only when forced.
 */
@NullMarked
package org.qferry.output;

import org.jspecify.annotations.NullMarked;
