/** The people behind commands and jobs: their Unix accounts, and where they submit from. */
@NullMarked
package org.qferry.model.user;

import org.jspecify.annotations.NullMarked;
