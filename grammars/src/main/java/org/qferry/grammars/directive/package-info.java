/** The directive lines of job scripts: where they are, and the words on them. */
@NullMarked
package org.qferry.grammars.directive;

import org.jspecify.annotations.NullMarked;
