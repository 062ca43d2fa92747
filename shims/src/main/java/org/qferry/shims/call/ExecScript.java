package org.qferry.shims.call;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.source.SourceFile;

/** The script of a job that is given as a program and its arguments. */
public final class ExecScript {
  private static final Pattern UNPRINTABLE = Pattern.compile("[^ -~]");

  private ExecScript() {}

  /** One word of bash, on one line of ASCII, so that no part of it can be taken for a directive. */
  public static String quote(Bytes word) {
    return UNPRINTABLE
        .matcher(ShellScript.quote(word))
        .replaceAll(
            each ->
                Matcher.quoteReplacement("'$'\\x%02x''".formatted((int) each.group().charAt(0))));
  }

  public static SourceFile of(List<Bytes> command) {
    return ofLines("exec -- " + command.stream().map(ExecScript::quote).collect(joining(" ")));
  }

  public static SourceFile ofLines(String lines) {
    return new SourceFile("<command>", Bytes.of("#!/bin/bash\n" + lines + "\n"));
  }
}
