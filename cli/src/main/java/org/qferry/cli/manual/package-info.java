/**
 * What qferry says about itself: {@code explain}, man pages and shell completion. The words are
 * resources here; the options and codes that they describe come from the code.
 */
@NullMarked
package org.qferry.cli.manual;

import org.jspecify.annotations.NullMarked;
