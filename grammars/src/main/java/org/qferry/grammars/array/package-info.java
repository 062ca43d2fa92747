/** The index ranges of job arrays. */
@NullMarked
package org.qferry.grammars.array;

import org.jspecify.annotations.NullMarked;
