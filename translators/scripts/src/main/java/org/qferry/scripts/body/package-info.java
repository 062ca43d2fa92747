/**
 * Translates what stands below the directives: the old systems' variables, calls of their commands,
 * and nested job scripts.
 */
@NullMarked
package org.qferry.scripts.body;

import org.jspecify.annotations.NullMarked;
