/** {@code qferry rehearse}: a site's history, replayed under its old policy and under Slurm's. */
@NullMarked
package org.qferry.cli.rehearse;

import org.jspecify.annotations.NullMarked;
