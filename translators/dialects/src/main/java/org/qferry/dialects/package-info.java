/**
 * Chooses the reader for a script or for a site. The packages below it hold each dialect, and what
 * their readers share.
 */
@NullMarked
package org.qferry.dialects;

import org.jspecify.annotations.NullMarked;
