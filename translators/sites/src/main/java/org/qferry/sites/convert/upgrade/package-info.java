/** Brings a Slurm site's own files up to date. */
@NullMarked
package org.qferry.sites.convert.upgrade;

import org.jspecify.annotations.NullMarked;
