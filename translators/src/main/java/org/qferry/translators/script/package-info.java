/**
 * Reads job scripts and submit commands into requests. Start at {@link
 * org.qferry.translators.script.JobReaders}.
 */
@NullMarked
package org.qferry.translators.script;

import org.jspecify.annotations.NullMarked;
