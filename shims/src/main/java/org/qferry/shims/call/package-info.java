/**
 * What a command is handed of its caller's world, and the ways of waiting that all dialects share.
 */
@NullMarked
package org.qferry.shims.call;

import org.jspecify.annotations.NullMarked;
