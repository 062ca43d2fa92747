/** What every part of a translation shares: its options, its edits, its codes and its result. */
@NullMarked
package org.qferry.scripts.common;

import org.jspecify.annotations.NullMarked;
