/** Looking at the site and changing it: qmgr, pbsnodes and the queue switches. */
@NullMarked
package org.qferry.shims.torque.admin;

import org.jspecify.annotations.NullMarked;
