/**
 * As much of the sh and csh families as a translation needs: where variables and commands stand,
 * and how to quote.
 */
@NullMarked
package org.qferry.scripts.shell;

import org.jspecify.annotations.NullMarked;
