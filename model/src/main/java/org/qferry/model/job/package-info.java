/** A job that has been submitted: who sent it, what it holds, and how far it has come. */
@NullMarked
package org.qferry.model.job;

import org.jspecify.annotations.NullMarked;
