/**
 * What the dialects' readers share: option tables, the scanning of arguments, and a request in the
 * making.
 */
@NullMarked
package org.qferry.dialects.script.options;

import org.jspecify.annotations.NullMarked;
