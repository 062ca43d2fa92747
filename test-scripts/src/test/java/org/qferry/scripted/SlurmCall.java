package org.qferry.scripted;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.server.protocol.RemoteInvocation;

/**
 * A call of one of Slurm's programs, or of one of the recorder's own.
 *
 * @param words the program's name, and its arguments
 * @param script what sbatch is to run
 */
record SlurmCall(List<String> words, Environment environment, Path directory, Bytes script) {
  /** salloc and srun are here so that no real one is found. Their jobs are never recorded. */
  static final List<String> PROGRAMS =
      List.of(
          "sbatch",
          "squeue",
          "scontrol",
          "scancel",
          "sinfo",
          "sacct",
          "sacctmgr",
          "sprio",
          "sshare",
          "sstat",
          "sdiag",
          "salloc",
          "srun",
          "next-phase",
          "task-hook");

  private static final Set<String> READ_ONLY =
      Set.of("squeue", "sinfo", "sacct", "sprio", "sshare", "sstat", "sdiag");

  /** The variables that tell Slurm's programs what to do, and who calls. */
  private static final Pattern HEEDED =
      Pattern.compile("(?!SLURM_CONF$)(S(LURM|BATCH|QUEUE|CONTROL|CANCEL|INFO|ACCT)_.*|USER)");

  private static final Pattern DELIMITER = Pattern.compile("^--(?:Format=\\w+:|delimiter=)([^,]+)");

  static SlurmCall of(RemoteInvocation call) throws IOException {
    List<String> words = call.words();
    Optional<String> wrapped = option(words, "--wrap");
    Bytes script = Bytes.EMPTY;
    if (wrapped.isPresent()) {
      script = Bytes.of("#!/bin/sh\n" + wrapped.get() + "\n");
    } else if (words.get(0).equals("sbatch") && !words.contains("--version")) {
      script = call.readStdin(1 << 24);
    }
    return new SlurmCall(
        words, call.environment(), Path.of(call.submitter().directory().text()), script);
  }

  Optional<String> option(String name) {
    return option(words, name);
  }

  private static Optional<String> option(List<String> words, String name) {
    return words.contains(name)
        ? Optional.of(words.get(words.indexOf(name) + 1))
        : words.stream()
            .filter(word -> word.startsWith(name + "="))
            .map(word -> word.substring(name.length() + 1))
            .findFirst();
  }

  String program() {
    return words.get(0);
  }

  /** The job whose script makes the call. */
  Optional<String> job() {
    return environment.get("SLURM_JOB_ID");
  }

  Recording.Kind kind() {
    if (program().equals("next-phase")) {
      return Recording.Kind.PHASE;
    } else if (job().isPresent()) {
      return Recording.Kind.JOB;
    }
    return READ_ONLY.contains(program())
            || words.contains("show")
            || words.contains("--version")
            || option("--partition").orElse("").startsWith("qferry:site:")
        ? Recording.Kind.ASK
        : Recording.Kind.ORDER;
  }

  /** What ends each field of the answer. qferry draws a new one for each call. */
  Optional<String> delimiter() {
    return words.stream()
        .map(DELIMITER::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst();
  }

  /** All that Slurm would heed, on one line. The order of long options does not count. */
  String text() {
    if (kind() == Recording.Kind.PHASE) {
      return "";
    }
    Stream<String> caller =
        job()
            .map(Stream::of)
            .orElseGet(
                () ->
                    environment.keeping(HEEDED.asMatchPredicate()).entries().stream()
                        .map(Bytes::text)
                        .sorted());
    return Stream.of(
            caller,
            Stream.of(program()),
            words.stream().filter(word -> word.startsWith("--")).sorted(),
            words.stream().skip(1).filter(word -> !word.startsWith("--")),
            script.text().lines().filter(line -> line.startsWith("#SBATCH")))
        .flatMap(part -> part)
        .map(word -> word.contains(" ") || word.isEmpty() ? "'" + word + "'" : word)
        .collect(joining(" "))
        .replace("\n", "\\n");
  }
}
