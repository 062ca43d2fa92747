/** The verify command. */
@NullMarked
package org.qferry.cli.verify;

import org.jspecify.annotations.NullMarked;
