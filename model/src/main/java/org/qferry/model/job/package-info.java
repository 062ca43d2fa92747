/** A submitted job: what it holds, how far it has come, and why it waits or was refused. */
@NullMarked
package org.qferry.model.job;

import org.jspecify.annotations.NullMarked;
