/** What every other part of the model shares: dialects, bytes and environments. */
@NullMarked
package org.qferry.model;

import org.jspecify.annotations.NullMarked;
