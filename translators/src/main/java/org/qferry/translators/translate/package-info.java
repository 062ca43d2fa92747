/**
 * Turns PBS and LSF job scripts into Slurm ones. Start at {@link
 * org.qferry.translators.translate.Translator}.
 */
@NullMarked
package org.qferry.translators.translate;

import org.jspecify.annotations.NullMarked;
