/** Reads Slurm's files, those that convert writes among them. */
@NullMarked
package org.qferry.dialects.slurm.site;

import org.jspecify.annotations.NullMarked;
