package org.qferry.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;

/** A directory of real files, and qferry run on them. */
record Workspace(Path root) {
  static final String LOG_LINE =
      "01/05/2026 10:00:00;E;1.head;user=ann group=lab jobname=a queue=batch ctime=1767600000"
          + " qtime=1767600000 etime=1767600000 start=1767600010 exec_host=n1/0"
          + " Resource_List.nodes=1 Resource_List.walltime=01:00:00 end=1767600070 Exit_status=0"
          + " resources_used.walltime=00:01:00\n";

  record Run(int status, String err) {}

  static String job(String name) {
    return "#!/bin/bash\n#PBS -l walltime=1:00:00\necho " + name + "\n";
  }

  /** Every word after the first is an option, or a path under the root. */
  Run qferry(String line) {
    String[] words = line.trim().split(" +");
    for (int i = 1; i < words.length; i++) {
      words[i] = words[i].startsWith("-") ? words[i] : root.resolve(words[i]).toString();
    }
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            err,
            Environment.EMPTY,
            false);
    int status = Qferry.run(console, words);
    return new Run(status, err.toString(UTF_8).replace(root + "/", ""));
  }

  Path write(String name, String text) throws IOException {
    return Files.writeString(withParents(name), text);
  }

  void jobs(String... names) throws IOException {
    for (String name : names) {
      write(name, job(name));
    }
  }

  void link(String name, String to) throws IOException {
    Files.createSymbolicLink(withParents(name), root.resolve(to));
  }

  void hardLink(String name, String to) throws IOException {
    Files.createLink(withParents(name), root.resolve(to));
  }

  private Path withParents(String name) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return root.resolve(name);
  }

  /** What each file holds, and where each link leads. */
  Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path path : tree.toList()) {
        if (Files.isSymbolicLink(path)) {
          contents.put(root.relativize(path).toString(), "-> " + Files.readSymbolicLink(path));
        } else if (Files.isRegularFile(path)) {
          contents.put(root.relativize(path).toString(), Files.readString(path));
        }
      }
    }
    return contents;
  }
}
