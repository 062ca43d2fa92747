/** Findings about a user's input: data first, and one way to print them. */
@NullMarked
package org.qferry.model.diagnostic;

import org.jspecify.annotations.NullMarked;
