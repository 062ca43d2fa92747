/** Why a job waits or would be refused, and what would make it run. */
@NullMarked
package org.qferry.model.why;

import org.jspecify.annotations.NullMarked;
