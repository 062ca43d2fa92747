/** The subcommands that read and translate job scripts. */
@NullMarked
package org.qferry.cli.script;

import org.jspecify.annotations.NullMarked;
