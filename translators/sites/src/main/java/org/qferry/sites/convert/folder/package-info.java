/** Writes a conversion into a folder that has an earlier one, and keeps the admin's edits. */
@NullMarked
package org.qferry.sites.convert.folder;

import org.jspecify.annotations.NullMarked;
