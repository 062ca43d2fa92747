/** Reads Slurm's files, those that convert writes among them. */
@NullMarked
package org.qferry.translators.site.slurm;

import org.jspecify.annotations.NullMarked;
