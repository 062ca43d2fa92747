/** The one interface between commands and whatever runs their jobs. */
@NullMarked
package org.qferry.model.cluster;

import org.jspecify.annotations.NullMarked;
