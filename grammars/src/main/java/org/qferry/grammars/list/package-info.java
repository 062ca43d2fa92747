/** Resource lists, node specs and dependency lists: the languages made of names and values. */
@NullMarked
package org.qferry.grammars.list;

import org.jspecify.annotations.NullMarked;
