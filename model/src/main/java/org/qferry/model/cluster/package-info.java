/**
 * The one interface between commands and whatever runs their jobs, with its requests and answers.
 */
@NullMarked
package org.qferry.model.cluster;

import org.jspecify.annotations.NullMarked;
