/** What the live Slurm holds, and what it does with a job. Nothing here knows the old site. */
@NullMarked
package org.qferry.migration.verify.live;

import org.jspecify.annotations.NullMarked;
