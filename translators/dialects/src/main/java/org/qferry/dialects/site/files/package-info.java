/** Finding a site's files, and telling what each one is. */
@NullMarked
package org.qferry.dialects.site.files;

import org.jspecify.annotations.NullMarked;
