package org.qferry.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.qferry.model.Bytes;

/**
 * A personal qferry site for one test, used as a user would: through bash, with every command of
 * the built package on PATH. Register it with {@code @RegisterExtension}.
 */
public final class TestSite implements BeforeEachCallback, AfterEachCallback {
  public static final Path CHECKOUT = Path.of(System.getProperty("qferry.root"));
  public static final Path PACKAGE = CHECKOUT.resolve("cli/target/qferry");

  /** Only a hang takes this long. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private Path root;

  public record Result(int status, String out, String err) {}

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    root = Files.createTempDirectory("qferry-test").toRealPath();
    Files.createDirectory(directory());
    Files.write(root.resolve("java-options"), coverageOptions());
    // A job that runs until the file "go", or "go.NAME", is made in the work directory.
    write(
        "gate",
        """
        #!/bin/sh
        cd "$(dirname "$0")" && touch "up.$1"
        until [ -e go ] || [ -e "go.$1" ] || [ ! -e gate ]; do sleep 0.05; done
        """);
    sh("chmod +x gate");
  }

  /** If this JVM's coverage is measured, so is the server's. As a file, a path may hold blanks. */
  private static List<String> coverageOptions() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("-javaagent:") && option.contains("jacoco"))
        .map(option -> '"' + option + '"')
        .toList();
  }

  /** Where commands run. */
  public Path directory() {
    return root.resolve("work");
  }

  public Path home() {
    return root.resolve("home");
  }

  public void write(String name, String text) throws IOException {
    Files.createDirectories(directory().resolve(name).getParent());
    Files.writeString(directory().resolve(name), text);
  }

  public String read(String name) throws IOException {
    return Bytes.of(Files.readAllBytes(directory().resolve(name))).text();
  }

  /**
   * Starts the server on one node, n1, with so many CPUs and megabytes, and any further lines of
   * slurm.conf.
   */
  public void startWith(int cpus, int megabytes, String... more) throws IOException {
    write(
        "site/slurm.conf",
        """
        SlurmctldHost=head
        SelectType=select/cons_tres
        SelectTypeParameters=CR_Core_Memory
        DefMemPerCPU=1
        KillWait=1
        NodeName=n1 CPUs=%d RealMemory=%d
        PartitionName=main Nodes=ALL Default=YES
        %s
        """
            .formatted(cpus, megabytes, String.join("\n", more)));
    sh("qferry start --site site");
  }

  /** Runs bash lines that must all succeed, and returns their output less its last line end. */
  public String sh(String lines) {
    Result result = run("set -eo pipefail\n" + lines);
    assertThat(result.status()).as("%s%n%s%s", lines, result.out(), result.err()).isZero();
    return result.out().replaceFirst("\n$", "");
  }

  public Result run(String lines) {
    try {
      Path out = Files.createTempFile(root, "out", "");
      Path err = Files.createTempFile(root, "err", "");
      Process process =
          builder(lines).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        throw new AssertionError(
            "still running: " + lines + "\n" + Files.readString(out) + Files.readString(err));
      }
      return new Result(
          process.exitValue(),
          Bytes.of(Files.readAllBytes(out)).text(),
          Bytes.of(Files.readAllBytes(err)).text());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** For a command that the test goes on beside. */
  public ProcessBuilder builder(String lines) {
    ProcessBuilder bash =
        new ProcessBuilder("/bin/bash", "-c", lines)
            .directory(directory().toFile())
            .redirectInput(new File("/dev/null"));
    String commands =
        Stream.of("commands/torque", "commands/maui", "commands/lsf", "commands/slurm", "bin")
            .map(folder -> PACKAGE.resolve(folder) + ":")
            .collect(joining());
    bash.environment().keySet().retainAll(Set.of("HOME", "USER", "LOGNAME"));
    bash.environment()
        .putAll(
            Map.of(
                "PATH",
                commands + "/usr/local/bin:/usr/bin:/bin",
                "QFERRY_HOME",
                home().toString(),
                // The developer's machine may be a login node.
                "QFERRY_DEFAULT_BACKEND",
                "builtin",
                "QFERRY_JAVA_OPTIONS",
                "@" + root.resolve("java-options"),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "EXAMPLES",
                CHECKOUT.resolve("test-scripts/examples").toString(),
                "LC_ALL",
                "C.UTF-8",
                "TZ",
                "UTC"));
    return bash;
  }

  /** Repeats bash lines until they succeed. */
  public void await(String condition) {
    poll().alias(condition).until(() -> run(condition).status() == 0);
  }

  /** Repeats bash lines until this is their output. */
  public void awaitOutput(String lines, String expected) {
    poll().untilAsserted(() -> assertThat(run(lines).out().strip()).as(lines).isEqualTo(expected));
  }

  /** Until no job is waiting or running. */
  public void awaitIdle() {
    awaitOutput("squeue -h", "");
  }

  private static org.awaitility.core.ConditionFactory poll() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .pollInSameThread();
  }

  public long serverPid() {
    return Long.parseLong(sh("qferry status | sed -n 's/^pid: //p'"));
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException, InterruptedException {
    try {
      if (run("qferry status").status() == 0) {
        run("touch go; scancel --me");
        awaitIdle();
      }
    } finally {
      run("qferry stop");
      builder("rm -rf '" + root + "'").start().waitFor();
    }
  }
}
