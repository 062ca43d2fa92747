/**
 * Translates the files of a pipeline together, and leaves whole whatever cannot be given the same
 * results. Start at {@link org.qferry.scripts.pipeline.Pipeline}.
 */
@NullMarked
package org.qferry.scripts.pipeline;

import org.jspecify.annotations.NullMarked;
