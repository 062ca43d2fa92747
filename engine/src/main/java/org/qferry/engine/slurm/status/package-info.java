/** Makes jobs of what Slurm reports and what their records hold. */
@NullMarked
package org.qferry.engine.slurm.status;

import org.jspecify.annotations.NullMarked;
