/**
 * The one driver of ANTLR. Each subpackage holds a language's grammar and its syntax tree, and lets
 * no ANTLR type out.
 */
@NullMarked
package org.qferry.grammars;

import org.jspecify.annotations.NullMarked;
