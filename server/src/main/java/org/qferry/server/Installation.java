package org.qferry.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.shims.CommandFamily;

/** The unpacked package that this process runs from. */
public record Installation(Path root) {
  /** As {@code bin/qferry} tells it. */
  public static Installation current() throws IOException {
    String root = System.getProperty("qferry.root");
    if (root == null) {
      throw new IOException("this command needs the whole package: run it as bin/qferry");
    }
    return new Installation(Path.of(root));
  }

  public Path launcher() {
    return root.resolve("libexec/qferry-launcher");
  }

  /** Runs the launcher on this process's streams, with these further variables, for its status. */
  public int launch(Map<String, String> variables, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder launcher =
        new ProcessBuilder(
            Stream.concat(Stream.of(launcher().toString()), Stream.of(arguments)).toList());
    variables.forEach(launcher.environment()::putIfAbsent);
    return launcher.inheritIO().start().waitFor();
  }

  Path supervisor() {
    return root.resolve("libexec/qferry-supervisor");
  }

  public Path commands(CommandFamily family) {
    return root.resolve("commands").resolve(family.toString());
  }

  /** An entry for LD_LIBRARY_PATH. Each family has its own build of libdrmaa. */
  public Path libraries(CommandFamily family) {
    return root.resolve("lib").resolve(family.toString());
  }

  /** An entry for MANPATH. */
  public Path manPages(CommandFamily family) {
    return root.resolve("share/man").resolve(family.toString());
  }

  /** Holds {@code qferry}, and {@code qferry-torque} and so on for each family. */
  public Path completions() {
    return root.resolve("share/bash-completion/completions");
  }

  String buildId() throws IOException {
    return Files.readString(root.resolve("lib/build-id"));
  }

  /** Every command, so that a job can submit in any dialect; its own dialect's come first. */
  String pathForJobs(Dialect dialect) {
    return path(Stream.of(CommandFamily.values()), dialect);
  }

  /** The same, but for those that Slurm has itself. */
  public String pathForJobsOnSlurm(Dialect dialect) {
    return path(
        Stream.of(CommandFamily.values()).filter(family -> family != CommandFamily.SLURM), dialect);
  }

  private String path(Stream<CommandFamily> families, Dialect dialect) {
    return Stream.concat(
            families
                .sorted(Comparator.comparing(family -> family.dialect() != dialect))
                .map(this::commands),
            Stream.of(root.resolve("bin")))
        .map(Path::toString)
        .collect(joining(":"));
  }
}
