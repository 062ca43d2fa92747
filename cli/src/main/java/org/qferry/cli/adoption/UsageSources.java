package org.qferry.cli.adoption;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.cluster.usage.Usage;
import org.qferry.cluster.usage.UsageRecords;
import org.qferry.migration.verify.live.UserDatabase;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.user.Account;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import org.qferry.slurm.command.LocalCaller;

/**
 * Gathers the counts from each place that has some. No user's file is opened with root's rights.
 */
final class UsageSources {
  private static final int NO_SERVER = 3;
  private static final Duration FOR_EACH_USER = Duration.ofSeconds(20);

  /** Its user may have put anything there, so it gets a limit in size, and from timeout in time. */
  private static final String READ_PERSONAL =
      "cat \"$1\"/.local/state/qferry/*/" + UsageRecords.FOLDER + "/*.tsv | head -c 16777216";

  private final Environment environment;
  private final Predicate<Usage> wanted;
  private final UsageRecords records = new UsageRecords();
  private final List<String> gaps = new ArrayList<>();

  UsageSources(Environment environment, Predicate<Usage> wanted) {
    this.environment = environment;
    this.wanted = wanted;
  }

  UsageRecords records() {
    return records;
  }

  /** What could not be read. */
  List<String> gaps() {
    return gaps;
  }

  /** The server that this account's commands go to. A shared one tells a user only their own. */
  void addServer() throws IOException, InterruptedException {
    Path home = Home.of(environment).directory();
    Process launcher =
        new ProcessBuilder(
                Installation.current().launcher().toString(), "--no-start", "qferry", "usage")
            .start();
    String text = Bytes.of(launcher.getInputStream().readAllBytes()).text();
    String trouble = Bytes.of(launcher.getErrorStream().readAllBytes()).text().strip();
    int status = launcher.waitFor();
    if (status == 0) {
      records.read("the server's answer", text, wanted);
      return;
    }
    addHome(home);
    if (status != NO_SERVER) {
      gaps.add("the server's latest counts are left out: " + trouble);
    } else if (Files.exists(home) && !isOwn(home)) {
      gaps.add("the counts in " + home + " are left out, since its server is not running");
    }
  }

  /** This account's personal servers, of every login node that shares its home directory. */
  void addOwnServers() throws IOException {
    Optional<Path> state =
        environment
            .get("XDG_STATE_HOME")
            .filter(value -> !value.isEmpty())
            .or(() -> environment.get("HOME").map(home -> home + "/.local/state"))
            .map(folder -> Path.of(folder, "qferry"));
    if (state.isPresent() && isOwn(state.get())) {
      try (Stream<Path> homes = Files.list(state.get())) {
        for (Path home : homes.toList()) {
          addHome(home);
        }
      }
    }
  }

  private void addHome(Path home) throws IOException {
    for (Path file : isOwn(home) ? UsageRecords.filesIn(home) : List.<Path>of()) {
      try {
        records.read(file, wanted);
      } catch (IOException damage) {
        gaps.add(Failures.describe(damage));
      }
    }
  }

  private static boolean isOwn(Path folder) throws IOException {
    return Files.isDirectory(folder)
        && Files.getOwner(folder).equals(Files.getOwner(Path.of("/proc/self")));
  }

  /**
   * Each user's files are read as that user, and are believed only about that user.
   *
   * @param named the only users to look at, unless there are none
   */
  void addPersonalServers(Set<String> named) throws IOException {
    if (!Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      throw new IOException("--personal is for root; your own servers are counted without it");
    }
    LocalCaller host = new LocalCaller(environment);
    // A directory such as SSSD's lists nobody, but answers for the name of a home.
    Set<String> names =
        named.isEmpty() ? host.output("ls", "/home").lines().collect(toSet()) : named;
    for (Account user : UserDatabase.read(host, names, Set.of())) {
      if (named.isEmpty() || named.contains(user.user())) {
        addPersonal(host, user);
      }
    }
  }

  private void addPersonal(LocalCaller host, Account user) throws IOException {
    String seconds = Long.toString(FOR_EACH_USER.toSeconds());
    Caller.Result result =
        host.runAs(
            user,
            Stream.of("timeout", seconds, "sh", "-c", READ_PERSONAL, "sh", user.home())
                .map(Bytes::of)
                .toList(),
            FOR_EACH_USER.multipliedBy(2));
    String name = "the personal servers of " + user.user();
    if (result.status() != 0) {
      gaps.add(name + " could not be read");
    }
    try {
      records.read(name, result.stdout(), wanted.and(it -> it.key().user().equals(user.user())));
    } catch (IOException damage) {
      gaps.add(Failures.describe(damage));
    }
  }
}
