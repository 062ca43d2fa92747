/** What kind of script each file is, and which other files it names. */
@NullMarked
package org.qferry.scripts.files;

import org.jspecify.annotations.NullMarked;
