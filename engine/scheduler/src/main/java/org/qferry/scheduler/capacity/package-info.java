/** What a site has, and which job holds which part of it. */
@NullMarked
package org.qferry.scheduler.capacity;

import org.jspecify.annotations.NullMarked;
