/**
 * Reads job scripts and submit commands into requests. Start at {@link
 * org.qferry.dialects.JobReaders}.
 */
@NullMarked
package org.qferry.dialects.script;

import org.jspecify.annotations.NullMarked;
