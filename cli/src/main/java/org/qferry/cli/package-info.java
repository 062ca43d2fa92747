/** The qferry command: its entry point and its list of subcommands. */
@NullMarked
package org.qferry.cli;

import org.jspecify.annotations.NullMarked;
