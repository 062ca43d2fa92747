/** Replays a site's history under its old policy and its new. */
@NullMarked
package org.qferry.migration.rehearse;

import org.jspecify.annotations.NullMarked;
