/** The ls commands, which show the cluster beneath the batch system. */
@NullMarked
package org.qferry.shims.lsf.base;

import org.jspecify.annotations.NullMarked;
