/** A private Slurm, booted from converted files. */
@NullMarked
package org.qferry.migration.verify.trial;

import org.jspecify.annotations.NullMarked;
