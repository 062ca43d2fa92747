/** The stored counts of who called which old command, which a server writes and adoption reads. */
@NullMarked
package org.qferry.cluster.usage;

import org.jspecify.annotations.NullMarked;
