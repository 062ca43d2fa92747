/** Reads a site's files, of any system, into the model. */
@NullMarked
package org.qferry.translators.site;

import org.jspecify.annotations.NullMarked;
