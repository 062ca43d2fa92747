/** Slurm's files as text: what they set, and edits that keep the rest of them as it is. */
@NullMarked
package org.qferry.slurm.conf;

import org.jspecify.annotations.NullMarked;
