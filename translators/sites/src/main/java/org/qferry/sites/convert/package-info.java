/** Writes a site out as the files of a Slurm cluster. */
@NullMarked
package org.qferry.sites.convert;

import org.jspecify.annotations.NullMarked;
