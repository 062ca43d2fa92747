/** Torque with Maui, and the forms of PBS Pro that scripts carry. */
@NullMarked
package org.qferry.dialects.torque;

import org.jspecify.annotations.NullMarked;
