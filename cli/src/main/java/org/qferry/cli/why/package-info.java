/** The subcommands that explain a job. */
@NullMarked
package org.qferry.cli.why;

import org.jspecify.annotations.NullMarked;
