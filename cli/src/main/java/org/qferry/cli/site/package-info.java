/** The subcommands that read, check and convert sites. */
@NullMarked
package org.qferry.cli.site;

import org.jspecify.annotations.NullMarked;
