/** The limits and defaults in force in a queue, which both partitions and accounts need. */
@NullMarked
package org.qferry.sites.convert.slurm.terms;

import org.jspecify.annotations.NullMarked;
