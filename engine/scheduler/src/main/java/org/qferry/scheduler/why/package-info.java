/**
 * Explains a job by asking the code that admits and places it, and by trying changes on that code.
 */
@NullMarked
package org.qferry.scheduler.why;

import org.jspecify.annotations.NullMarked;
