/** Who goes first and who may hold what: priority weights, sacctmgr.sh and scontrol.sh. */
@NullMarked
package org.qferry.sites.convert.slurm.policy;

import org.jspecify.annotations.NullMarked;
