/** How Openlava sees jobs, hosts and refusals, for all of its commands. */
@NullMarked
package org.qferry.shims.lsf.view;

import org.jspecify.annotations.NullMarked;
