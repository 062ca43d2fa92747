/** Maui's commands that explain its policy: diagnose and showconfig. */
@NullMarked
package org.qferry.shims.maui.policy;

import org.jspecify.annotations.NullMarked;
