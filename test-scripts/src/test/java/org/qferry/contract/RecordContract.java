package org.qferry.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.embedded.TestAccounts;
import org.qferry.scripted.SlurmRecorder;

/**
 * Runs each case on a real Slurm of its own, and saves what that did. {@code tools/record-slurm}
 * starts it, as root.
 *
 * @param converted the contract's site, as Slurm's files
 */
record RecordContract(Path converted, Path recordings, TestAccounts accounts) {
  private static final int AT_ONCE = 4;
  private static final String CLUSTER =
      EmbeddedSite.CHECKOUT.resolve("test-scripts/slurm-cluster/cluster").toString();

  /** The arguments are the two folders, and then the accounts' ids. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    RecordContract recorder =
        new RecordContract(
            Path.of(arguments[0]),
            Path.of(arguments[1]),
            new TestAccounts(Stream.of(arguments).skip(2).map(Long::valueOf).toList()));
    List<Callable<Boolean>> cases = new ArrayList<>();
    ContractCase.all(true).forEach(each -> cases.add(() -> recorder.record(each)));
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    List<Future<Boolean>> verdicts = threads.invokeAll(cases);
    threads.shutdown();
    boolean allPassed = !cases.isEmpty();
    for (Future<Boolean> verdict : verdicts) {
      allPassed &= verdict.get();
    }
    System.exit(allPassed ? 0 : 1);
  }

  private boolean record(ContractCase each) throws IOException, InterruptedException {
    try (EmbeddedSite site = new EmbeddedSite(ContractCase.SITE, accounts)) {
      SlurmRecorder recorder = new SlurmRecorder(site);
      for (String user : TestAccounts.USERS) {
        execute("chown", user, site.homeOf(user).toString());
      }
      execute("chown", each.user(), site.directory().toString());
      String cluster = site.root().resolve("cluster").toString();
      try {
        start(cluster, site, each.slurmCluster().equals("slurmdbd"));
        EmbeddedSite.Outcome outcome =
            each.run(
                site,
                Map.of("CLUSTER", each.slurmCluster(), "RECORDING", "record"),
                Path.of("/dev/null"),
                List.of(
                    CLUSTER,
                    "run",
                    "--user",
                    each.user(),
                    cluster,
                    "env",
                    "HOME=" + site.homeOf(each.user())));
        if (outcome.status() != 0) {
          System.out.println("FAILED " + each + "\n" + outcome.output().text().indent(4));
          return false;
        }
        recorder.save(recordings, each.slurmCluster(), each.name(), accounts);
        System.out.println("recorded " + each);
        return true;
      } finally {
        execute(CLUSTER, "stop", cluster);
      }
    }
  }

  private void start(String cluster, EmbeddedSite site, boolean withAccounting)
      throws IOException, InterruptedException {
    Path files = site.root().resolve("converted");
    execute("cp", "-a", converted.toString(), files.toString());
    for (String event : List.of("start", "end")) {
      Path hook =
          site.program("task-" + event, "exec '%s/bin/task-hook' %s".formatted(site.root(), event));
      execute("cp", hook.toString(), files.toString());
    }
    Files.writeString(
        files.resolve("slurm.conf"),
        "TaskProlog=task-start\nTaskEpilog=task-end\n"
            + (withAccounting ? "Include accounting.conf\n" : ""),
        StandardOpenOption.APPEND);
    List<String> command =
        new ArrayList<>(List.of(CLUSTER, "start", "--fast", cluster, files.toString()));
    if (withAccounting) {
      command.addAll(2, List.of("--accounting", "--setup=sacctmgr.sh"));
    }
    execute(command.toArray(String[]::new));
    Files.createSymbolicLink(site.slurmFolder(), Path.of(cluster, "etc"));
  }

  private static void execute(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + ": " + output);
    }
  }
}
