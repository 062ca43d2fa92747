package org.qferry.grammars.directive;

import org.qferry.model.Bytes;

/**
 * One word of a directive.
 *
 * @param text with its quoting undone
 * @param start a byte offset into the file
 * @param closed false if a quote in it runs to the end of the line
 */
public record Word(Bytes text, int start, int end, boolean closed) {}
