/** The values of a request that are more than a number or a name. */
@NullMarked
package org.qferry.model.request.value;

import org.jspecify.annotations.NullMarked;
