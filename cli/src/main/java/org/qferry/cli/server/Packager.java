package org.qferry.cli.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.qferry.shims.Family;
import org.sqlite.util.LibraryLoaderUtil;

/** The part of assembling the package that only the code knows: {@code Packager PACKAGE_DIR}. */
public final class Packager {
  private Packager() {}

  public static void main(String[] arguments) throws IOException {
    Installation installation = new Installation(Path.of(arguments[0]));
    Path answers = Files.createDirectories(installation.root().resolve("lib/answers"));
    for (Family family : Family.values()) {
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
    // Otherwise each server would unpack its own copy into /tmp, which may forbid running code.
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
