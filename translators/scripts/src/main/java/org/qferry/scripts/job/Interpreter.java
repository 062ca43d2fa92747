package org.qferry.scripts.job;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.shell.Language;

/**
 * The program that runs a script.
 *
 * @param added the {@code #!} line that the script lacks
 */
public record Interpreter(Language language, Optional<String> added, Optional<Diagnostic> finding) {
  private static final Pattern NAMED_SHELL =
      Pattern.compile("#PBS[ \t](?:.*[ \t])?-S[ \t]*([^\\s,@]+)");
  private static final Pattern LOOKS_LIKE_CSH =
      Pattern.compile("\n[ \t]*+(setenv[ \t]|foreach[ \t]|endif\\s)");

  /** Before the job's options are known. */
  public static Language likelyIn(SourceFile script) {
    return declaredIn(script)
        .orElseGet(
            () -> {
              Matcher named = NAMED_SHELL.matcher(script.raw());
              return Language.of(named.find() ? named.group(1) : loginShell(script.raw()));
            });
  }

  public static Optional<Language> declaredIn(SourceFile script) {
    return script.raw().startsWith("#!")
        ? script.raw().lines().findFirst().map(Language::of)
        : Optional.empty();
  }

  /**
   * Torque honours #! even with -S; without either it uses the owner's login shell, and LSF
   * /bin/sh.
   */
  static Interpreter of(SourceFile script, JobRequest request) {
    Optional<Language> declared = declaredIn(script);
    if (declared.isPresent()) {
      return new Interpreter(declared.get(), Optional.empty(), Optional.empty());
    }
    Optional<String> named = request.get(Launch.SHELL);
    boolean guessed = named.isEmpty() && Profiles.of(request).has(Trait.RUNS_LOGIN_SHELL);
    String shell =
        named.orElseGet(() -> guessed ? loginShell(script.raw()) : systemShell(script.raw()));
    String line = "#!" + (shell.startsWith("/") ? "" : "/usr/bin/env ") + shell;
    String reason = guessed ? ", which is assumed to be the owner's login shell" : "";
    return new Interpreter(
        Language.of(line),
        Optional.of(line),
        Optional.of(
            TranslateCode.INTERPRETER_ADDED.note(
                script.top(), "the script does not start with #!, so it gets " + line + reason)));
  }

  private static String loginShell(String raw) {
    return Stream.of("setenv", "foreach", "endif").anyMatch(raw::contains)
            && LOOKS_LIKE_CSH.matcher(raw).find()
        ? "/bin/tcsh"
        : "/bin/bash";
  }

  /**
   * A misplaced line that names bash went unnoticed where /bin/sh is bash, which it may not be now.
   */
  private static String systemShell(String raw) {
    return raw.contains("\n#!/bin/bash") ? "/bin/bash" : "/bin/sh";
  }
}
