/** The {@code rehearse} command. */
@NullMarked
package org.qferry.cli.rehearse;

import org.jspecify.annotations.NullMarked;
