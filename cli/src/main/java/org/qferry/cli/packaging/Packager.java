package org.qferry.cli.packaging;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.qferry.cli.Qferry;
import org.qferry.cli.manual.Completion;
import org.qferry.cli.manual.ManPages;
import org.qferry.server.Installation;
import org.qferry.shims.CommandFamily;
import org.sqlite.util.LibraryLoaderUtil;
import picocli.CommandLine;

/** The part of assembling the package that only the code knows: {@code Packager PACKAGE_DIR}. */
public final class Packager {
  private Packager() {}

  public static void main(String[] arguments) throws IOException {
    Installation installation = new Installation(Path.of(arguments[0]));
    writeCommands(installation);
    writeManual(installation);
    unpackSqlite(installation);
  }

  private static void writeCommands(Installation installation) throws IOException {
    Path answers = Files.createDirectories(installation.root().resolve("lib/answers"));
    for (CommandFamily family : CommandFamily.values()) {
      Path folder = Files.createDirectories(installation.commands(family));
      for (Map.Entry<String, String> script : family.scripts().entrySet()) {
        Files.setPosixFilePermissions(
            Files.writeString(folder.resolve(script.getKey()), script.getValue()),
            PosixFilePermissions.fromString("rwxr-xr-x"));
      }
      for (String command : family.commands().keySet()) {
        Files.createSymbolicLink(
            folder.resolve(command), folder.relativize(installation.launcher()));
        for (Map.Entry<String, String> answer : family.fixedAnswers().entrySet()) {
          // The first byte is the number of the stream.
          Files.writeString(
              answers.resolve(command + answer.getKey()),
              (family.answersOnStderr() ? "2" : "1") + answer.getValue() + "\n");
        }
      }
    }
  }

  private static void writeManual(Installation installation) throws IOException {
    CommandLine qferry = Qferry.model();
    ManPages pages = new ManPages(qferry);
    write(installation.root().resolve("share/man/man1"), pages.own());
    write(installation.completions(), Map.of("qferry", Completion.own(qferry)));
    // Apart for each family, so that they hide no page of a real Slurm's.
    for (CommandFamily family : CommandFamily.values()) {
      write(installation.manPages(family).resolve("man1"), pages.of(family));
      write(installation.completions(), Map.of("qferry-" + family, Completion.of(family)));
    }
  }

  private static void write(Path folder, Map<String, String> files) throws IOException {
    Files.createDirectories(folder);
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
  }

  /** Otherwise each server would unpack its own copy into /tmp, which may forbid running code. */
  private static void unpackSqlite(Installation installation) throws IOException {
    String library = LibraryLoaderUtil.getNativeLibName();
    try (InputStream packed =
        LibraryLoaderUtil.class.getResourceAsStream(
            LibraryLoaderUtil.getNativeLibResourcePath() + "/" + library)) {
      Files.copy(
          requireNonNull(packed, "SQLite for this kind of machine"),
          installation.root().resolve("lib").resolve(library));
    }
  }
}
