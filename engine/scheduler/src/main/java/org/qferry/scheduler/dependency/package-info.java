/**
 * Conditions on other jobs: whom they name, whether they hold, and who must hear when a job moves
 * on.
 */
@NullMarked
package org.qferry.scheduler.dependency;

import org.jspecify.annotations.NullMarked;
