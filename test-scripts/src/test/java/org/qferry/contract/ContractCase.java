package org.qferry.contract;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.embedded.EmbeddedSite;

/**
 * A function {@code test_NAME} of {@code test-scripts/contract}, which {@code contract/run} runs as
 * root on real clusters.
 *
 * @param user who runs it
 * @param body its lines, after the comment that heads its file
 */
record ContractCase(String name, String user, String body) {
  static final Path FOLDER = EmbeddedSite.CHECKOUT.resolve("test-scripts/contract");
  static final Path SITE = FOLDER.resolve("site");
  private static final Pattern FUNCTION =
      Pattern.compile("(?ms)^test_(\\w+)\\(\\) \\{\n(.*?)^}\n(?=\n|\\z)");

  /**
   * Those that can run on an embedded site. {@code -Dqferry.cases=REGEX} chooses among them.
   *
   * @param onSlurm otherwise on the built-in engine
   */
  static List<ContractCase> all(boolean onSlurm) throws IOException {
    List<ContractCase> all = new ArrayList<>();
    try (Stream<Path> files = Files.walk(FOLDER, 2)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".sh")).sorted().toList()) {
        String user = file.getParent().endsWith("admin") ? "root" : "user1";
        String text = Files.readString(file);
        String heading = text.substring(0, text.indexOf("\n\n") + 1);
        FUNCTION
            .matcher(text)
            .results()
            .forEach(
                found -> all.add(new ContractCase(found.group(1), user, heading + found.group(2))));
      }
    }
    return all.stream()
        .filter(each -> !each.says("# Needs root:"))
        .filter(each -> !each.says(onSlurm ? "# Needs real Slurm:" : "only_on_slurm"))
        .filter(each -> each.name().matches(System.getProperty("qferry.cases", ".*")))
        .toList();
  }

  private boolean says(String word) {
    return body.lines().anyMatch(line -> line.strip().startsWith(word));
  }

  /** The cluster that it is recorded on. slurmdbd is slow to start, and few cases ask for it. */
  String slurmCluster() {
    return body.contains("slurmdbd") ? "slurmdbd" : "slurm";
  }

  /**
   * @param variables CLUSTER, and RECORDING on Slurm: see {@code checks.sh}
   * @param prelude a file of shell functions
   * @param through a command that runs its last arguments
   */
  EmbeddedSite.Outcome run(
      EmbeddedSite site, Map<String, String> variables, Path prelude, List<String> through)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(through);
    command.addAll(
        List.of(
            "bash",
            "-c",
            ". \"$1\"; shift; . \"$0\"",
            FOLDER.resolve("cases").toString(),
            prelude.toString(),
            "--case",
            name));
    Map<String, String> all = new HashMap<>(variables);
    all.put("SLURM_CONF", Files.createFile(site.root().resolve("slurm.conf")).toString());
    // All of the package's commands are on PATH already.
    site.program(
        "qferry",
        "[[ $1 == env ]] || exec '%s' --no-start qferry \"$@\""
            .formatted(EmbeddedSite.PACKAGE.launcher()));
    return site.run(user, all, command);
  }

  @Override
  public String toString() {
    return name;
  }
}
