/** Makes jobs of what Slurm reports and what their records hold. */
@NullMarked
package org.qferry.slurm.status;

import org.jspecify.annotations.NullMarked;
