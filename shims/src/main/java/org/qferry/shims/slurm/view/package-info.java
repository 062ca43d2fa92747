/** How Slurm's commands name and show jobs and nodes. */
@NullMarked
package org.qferry.shims.slurm.view;

import org.jspecify.annotations.NullMarked;
