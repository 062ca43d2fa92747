/** A site's rules for sharing itself: quotas, priorities, fair shares and reservations. */
@NullMarked
package org.qferry.scheduler.policy;

import org.jspecify.annotations.NullMarked;
