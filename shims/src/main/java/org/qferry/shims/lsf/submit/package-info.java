/** The commands that describe a job, or start its tasks. */
@NullMarked
package org.qferry.shims.lsf.submit;

import org.jspecify.annotations.NullMarked;
