/** Translates whole trees: finds the files, saves the results and tells what happened. */
@NullMarked
package org.qferry.scripts.tree;

import org.jspecify.annotations.NullMarked;
