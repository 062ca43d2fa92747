/** LSF's dependency expressions. */
@NullMarked
package org.qferry.grammars.condition;

import org.jspecify.annotations.NullMarked;
