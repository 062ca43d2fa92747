/** The languages of sites' configuration files, most of them parsed a line at a time. */
@NullMarked
package org.qferry.grammars.site;

import org.jspecify.annotations.NullMarked;
