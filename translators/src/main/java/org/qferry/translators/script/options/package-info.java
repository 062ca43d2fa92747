/**
 * What the dialects' readers share: option tables, the scanning of arguments, and a request in the
 * making.
 */
@NullMarked
package org.qferry.translators.script.options;

import org.jspecify.annotations.NullMarked;
