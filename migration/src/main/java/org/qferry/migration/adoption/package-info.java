/** Who still uses the old commands: the figures, their reports, and each user's notice. */
@NullMarked
package org.qferry.migration.adoption;

import org.jspecify.annotations.NullMarked;
