package org.qferry.scripts.text;

import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;

/**
 * Directives that a generated script has only if a certain command runs. In the script's text each
 * has one more {@code #} before it.
 */
public record ConditionalLines(Range range, ShellCommand writer) {}
