/**
 * What the C libraries' requests have in common: their form, and running an old command for one.
 */
@NullMarked
package org.qferry.shims.library;

import org.jspecify.annotations.NullMarked;
