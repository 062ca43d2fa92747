/** The commands that show queues, hosts, users and parameters. */
@NullMarked
package org.qferry.shims.lsf.batch;

import org.jspecify.annotations.NullMarked;
