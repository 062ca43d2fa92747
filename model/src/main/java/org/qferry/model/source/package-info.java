/** Values that know where they came from, and the files and spans that they point into. */
@NullMarked
package org.qferry.model.source;

import org.jspecify.annotations.NullMarked;
