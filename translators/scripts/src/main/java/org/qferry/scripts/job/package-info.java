/**
 * The Slurm job that a call and its script mean together, and the script's header and opening lines
 * that serve every such job. Start at {@link org.qferry.scripts.job.JobScript}.
 */
@NullMarked
package org.qferry.scripts.job;

import org.jspecify.annotations.NullMarked;
