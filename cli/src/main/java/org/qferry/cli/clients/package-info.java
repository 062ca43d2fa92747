/**
 * The part of {@code qferry doctor} that finds programs which PATH alone does not lead to qferry.
 */
@NullMarked
package org.qferry.cli.clients;

import org.jspecify.annotations.NullMarked;
