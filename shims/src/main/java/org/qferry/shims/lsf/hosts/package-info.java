/** Hosts, their slots, loads and counted resources, as Openlava's listings show them. */
@NullMarked
package org.qferry.shims.lsf.hosts;

import org.jspecify.annotations.NullMarked;
