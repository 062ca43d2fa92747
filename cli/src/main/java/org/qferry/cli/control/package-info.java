/** The subcommands that start, stop and use the server. */
@NullMarked
package org.qferry.cli.control;

import org.jspecify.annotations.NullMarked;
