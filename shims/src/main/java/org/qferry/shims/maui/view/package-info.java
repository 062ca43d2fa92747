/** How Maui shows and words jobs, nodes, times and errors. */
@NullMarked
package org.qferry.shims.maui.view;

import org.jspecify.annotations.NullMarked;
