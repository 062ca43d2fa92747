/** Slurm's settings, partitions and nodes as a site, and changes to them. */
@NullMarked
package org.qferry.slurm.site;

import org.jspecify.annotations.NullMarked;
