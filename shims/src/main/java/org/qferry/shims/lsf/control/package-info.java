/** The commands that change jobs, queues and hosts. */
@NullMarked
package org.qferry.shims.lsf.control;

import org.jspecify.annotations.NullMarked;
