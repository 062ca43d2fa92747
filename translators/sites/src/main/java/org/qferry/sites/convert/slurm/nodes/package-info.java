/** The nodes of the new cluster: their lines in slurm.conf, and gres.conf. */
@NullMarked
package org.qferry.sites.convert.slurm.nodes;

import org.jspecify.annotations.NullMarked;
