/**
 * What Slurm holds, what convert makes of the old site, and the site that commands see from the
 * two. It calls nothing.
 */
@NullMarked
package org.qferry.slurm.policy;

import org.jspecify.annotations.NullMarked;
