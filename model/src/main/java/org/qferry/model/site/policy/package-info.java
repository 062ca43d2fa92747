/** Who goes first, who may hold how much, and what is kept for whom. */
@NullMarked
package org.qferry.model.site.policy;

import org.jspecify.annotations.NullMarked;
