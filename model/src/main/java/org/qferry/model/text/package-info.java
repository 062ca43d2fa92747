/** Plain operations on words and numbers, which belong to no dialect. */
@NullMarked
package org.qferry.model.text;

import org.jspecify.annotations.NullMarked;
