/** Queues as partitions, and in job_submit.lua whatever a partition cannot hold. */
@NullMarked
package org.qferry.sites.convert.slurm.queues;

import org.jspecify.annotations.NullMarked;
