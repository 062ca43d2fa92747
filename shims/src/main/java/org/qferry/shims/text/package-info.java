/** The facts of a job and the bits of layout that all dialects share. */
@NullMarked
package org.qferry.shims.text;

import org.jspecify.annotations.NullMarked;
