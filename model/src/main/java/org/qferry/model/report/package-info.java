/**
 * What a scheduler that is not the built-in one measures and works out, for the reporting commands.
 */
@NullMarked
package org.qferry.model.report;

import org.jspecify.annotations.NullMarked;
