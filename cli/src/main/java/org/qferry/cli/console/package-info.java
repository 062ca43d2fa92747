/** What a subcommand of qferry is handed of the outside world, and how its failures are worded. */
@NullMarked
package org.qferry.cli.console;

import org.jspecify.annotations.NullMarked;
