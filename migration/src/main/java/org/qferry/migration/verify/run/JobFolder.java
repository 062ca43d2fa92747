package org.qferry.migration.verify.run;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.migration.verify.live.Cleanup;
import org.qferry.model.Bytes;
import org.qferry.model.user.Account;

/** A folder in a user's home, for what a job writes. It is gone when this process is. */
final class JobFolder implements Closeable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String REMOVING = ShellScript.resource(JobFolder.class, "remove.sh");

  private final Caller host;
  private final Account owner;
  private final String path;
  private final Cleanup cleanup;

  /** All is done with the owner's rights: root may have none there, and follows no user's link. */
  JobFolder(Caller host, Account owner, TinyJobs jobs) throws IOException, NotTriedException {
    this.host = host;
    this.owner = owner;
    path = owner.home() + "/." + jobs.name();
    cleanup =
        jobs.atTheEnd(
            Stream.concat(
                    Caller.becoming(owner).stream(),
                    Stream.of("/bin/sh", "-c", REMOVING, "sh", owner.home(), jobs.name()))
                .toList());
    Caller.Result made = cleanup.before(() -> run("mkdir", "--mode=700", "--", path));
    if (made.status() != 0) {
      cleanup.close();
      throw new NotTriedException(
          "the home of " + owner.user() + " cannot be written (" + made.stderr().strip() + ")");
    }
  }

  String path() {
    return path;
  }

  /** Absent if there is no such file. */
  Optional<String> read(String name) throws IOException {
    Caller.Result result = run("head", "--bytes=65536", "--", path + "/" + name);
    return result.status() == 0 ? Optional.of(result.stdout()) : Optional.empty();
  }

  private Caller.Result run(String... words) throws IOException {
    return host.runAs(owner, Stream.of(words).map(Bytes::of).toList(), PATIENCE);
  }

  @Override
  public void close() {
    cleanup.close();
  }
}
