package org.qferry.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random commands on random trees, in which so few names are used that they often collide. */
class RandomTreesTest {
  private static final List<String> DIRECTORIES = List.of("a", "b", "a/a", "a/b", "b/a", "b/b");
  private static final List<String> NAMES =
      List.of("x.pbs", "y.pbs", "x.pbs.pre-slurm", "slurm.conf", "report.html", "jobs.csv");

  @TempDir private Path scratch;

  private Random random = new Random(0);
  private int refusals;
  private int replacements;

  /**
   * @param inputs as they were named
   */
  private record Command(String line, List<String> inputs) {}

  @Test
  void noInputChangesAndNoOtherFileOfTheUsersWithoutForce() throws IOException {
    for (int seed : IntStream.range(0, Integer.getInteger("qferry.trees", 150)).toArray()) {
      random = new Random(seed * 7919L);
      Workspace work = new Workspace(Files.createDirectory(scratch.resolve("tree" + seed)));
      plant(work);
      Map<String, String> users = work.contents();
      for (int step = 0; step < 4; step++) {
        check(work, command(), users, "seed " + seed);
        edit(work, users);
      }
    }
    assertThat(refusals).as("refusals met").isGreaterThan(30);
    assertThat(replacements).as("replacements met").isGreaterThan(10);
  }

  /**
   * @param users the files that the user wrote or edited; it is kept up to date
   */
  private void check(Workspace work, Command command, Map<String, String> users, String seed)
      throws IOException {
    Map<String, String> before = work.contents();
    List<String> inputs = inputs(work, command, users);
    Workspace.Run run = work.qferry(command.line);
    Map<String, String> after = work.contents();
    String story = "%s: %s\n%s".formatted(seed, command.line, run.err());
    assertThat(run.err()).as(story).doesNotContain("internal error");
    assertThat(after.keySet())
        .as(story)
        .containsAll(before.keySet())
        .noneMatch(name -> name.contains(".qferry"));
    if (run.err().contains("--force") || run.err().contains("no input is ever")) {
      refusals++;
      assertThat(run.status()).as(story).isEqualTo(2);
    }
    Map<String, String> backups = new HashMap<>(after);
    backups.keySet().removeIf(name -> before.containsKey(name) || !name.contains(".pre-slurm"));
    backups.values().retainAll(before.values());
    users.putAll(backups);
    for (String name : before.keySet()) {
      if (before.get(name).equals(after.get(name))) {
        continue;
      }
      replacements++;
      if (command.line.contains("--in-place") && backups.containsValue(before.get(name))) {
        users.put(name, after.get(name));
        continue;
      }
      assertThat(inputs).as(story).doesNotContain(name);
      if (users.remove(name) != null) {
        assertThat(command.line).as(name + ", " + story).contains("--force");
      }
    }
  }

  /** Each file that is named, and the user's own of the command's kind in each directory. */
  private static List<String> inputs(Workspace work, Command command, Map<String, String> users)
      throws IOException {
    Path root = work.root().toRealPath();
    List<String> inputs = new ArrayList<>();
    for (String named : command.inputs) {
      Path path = root.resolve(named);
      if (Files.isRegularFile(path)) {
        inputs.add(root.relativize(path.toRealPath()).toString());
      } else if (Files.isDirectory(path)) {
        boolean translates = command.line.startsWith("translate");
        try (Stream<Path> files = Files.walk(path.toRealPath(), translates ? 9 : 1)) {
          files
              .map(file -> root.relativize(file).toString())
              .filter(name -> !name.contains(".pre-slurm"))
              .filter(name -> isInputOf(command, name, users.getOrDefault(name, "")))
              .forEach(inputs::add);
        }
      }
    }
    return inputs;
  }

  private static boolean isInputOf(Command command, String name, String text) {
    return command.line.startsWith("translate")
        ? text.startsWith("#!/bin/bash\n#PBS")
        : command.line.startsWith("convert")
            ? name.endsWith("slurm.conf") && text.startsWith("NodeName")
            : text.startsWith(Workspace.LOG_LINE);
  }

  private void plant(Workspace work) throws IOException {
    for (int entry = 0; entry < 18; entry++) {
      String name = file();
      try {
        switch (random.nextInt(10)) {
          case 0 -> work.link(pick(DIRECTORIES), pick(DIRECTORIES));
          case 1, 2 -> work.link(name, file());
          case 3 -> work.hardLink(name, file());
          default -> {
            if (!Files.exists(work.root().resolve(name), LinkOption.NOFOLLOW_LINKS)) {
              work.write(name, text(name, entry));
            }
          }
        }
      } catch (FileSystemException impossibleInThisTree) {
        // The next entry may fit.
      }
    }
  }

  private static String text(String name, int serial) {
    if (name.endsWith("slurm.conf")) {
      return "NodeName=n%d CPUs=4\nPartitionName=batch Nodes=ALL Default=YES\n".formatted(serial);
    } else if (name.endsWith("jobs.csv")) {
      return Workspace.LOG_LINE + "# " + serial + "\n";
    }
    return name.contains(".pbs") ? Workspace.job(name + serial) : "notes " + serial + "\n";
  }

  private void edit(Workspace work, Map<String, String> users) throws IOException {
    Map<String, String> before = work.contents();
    Path file = work.root().resolve(file());
    if (Files.isRegularFile(file)) {
      Files.writeString(file, "# " + random.nextInt() + "\n", StandardOpenOption.APPEND);
    }
    Map<String, String> edited = work.contents();
    edited.entrySet().removeAll(before.entrySet());
    users.putAll(edited);
  }

  private Command command() {
    String force = random.nextBoolean() ? " --force" : "";
    String output = " -o " + detour(pick(DIRECTORIES));
    String directory = pick(DIRECTORIES);
    int kind = random.nextInt(8);
    if (kind < 2) {
      String input =
          directory + (random.nextBoolean() ? "" : kind == 0 ? "/slurm.conf" : "/jobs.csv");
      return new Command(
          (kind == 0 ? "convert " : "rehearse ") + input + output + force, List.of(input));
    }
    List<String> inputs =
        List.of(detour(directory), random.nextBoolean() ? file() : pick(DIRECTORIES))
            .subList(0, 1 + random.nextInt(2));
    return new Command(
        "translate "
            + String.join(" ", inputs)
            + pick(List.of(output, output, output, " --in-place", " --check"))
            + (random.nextInt(3) == 0 ? " --report " + detour(file()) : "")
            + force,
        inputs);
  }

  private String detour(String path) {
    return random.nextInt(5) == 0 ? pick(List.of("a", "b", "new")) + "/../" + path : path;
  }

  private String file() {
    return pick(DIRECTORIES) + "/" + pick(NAMES);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
