/**
 * A script as text under translation: a file, or text that another script makes. What is known only
 * at run time has a stand-in, which readers take for a plain word. Start at {@link
 * org.qferry.scripts.text.Script}.
 */
@NullMarked
package org.qferry.scripts.text;

import org.jspecify.annotations.NullMarked;
