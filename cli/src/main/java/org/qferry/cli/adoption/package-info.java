/** {@code qferry adoption}. */
@NullMarked
package org.qferry.cli.adoption;

import org.jspecify.annotations.NullMarked;
