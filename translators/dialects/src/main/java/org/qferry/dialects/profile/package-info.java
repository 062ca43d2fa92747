/** What shared code may know of a dialect. Each dialect's own package fills it in. */
@NullMarked
package org.qferry.dialects.profile;

import org.jspecify.annotations.NullMarked;
