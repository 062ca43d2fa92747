/** What every writer of a converted site works with. */
@NullMarked
package org.qferry.sites.convert.output;

import org.jspecify.annotations.NullMarked;
