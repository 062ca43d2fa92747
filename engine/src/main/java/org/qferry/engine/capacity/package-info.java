/** What a site has, and which job holds which part of it. */
@NullMarked
package org.qferry.engine.capacity;

import org.jspecify.annotations.NullMarked;
