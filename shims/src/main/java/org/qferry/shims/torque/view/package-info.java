/** How Torque shows and words jobs, queues, nodes and errors. */
@NullMarked
package org.qferry.shims.torque.view;

import org.jspecify.annotations.NullMarked;
