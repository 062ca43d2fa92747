package org.qferry.migration.carry;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.model.Bytes;
import org.qferry.model.job.RefusedException;
import org.qferry.model.user.Account;

/** The accounts that job files name, as this host knows them. */
final class Owners {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** What no account has. */
  private static final long NO_ID = 0xffff_ffffL;

  private final Caller caller;
  private final Map<String, Optional<Account>> known = new HashMap<>();

  Owners(Caller caller) {
    this.caller = caller;
  }

  /** For a job that is to run. */
  Account of(String user) throws IOException, RefusedException {
    Account account =
        find(user)
            .orElseThrow(
                () -> CarryRun.refusal("its owner, " + user + ", has no account on this host"));
    if (account.isRoot()) {
      throw CarryRun.refusal(
          "it is root's, and no job is given root's rights on the word of a file");
    } else if (!caller.account().isRoot() && account.uid() != caller.account().uid()) {
      throw CarryRun.refusal("it is " + user + "'s, and only root can move another user's job");
    }
    return account;
  }

  /** For a job that has ended. One whose home is not to be written to has none. */
  Account ofEnded(String user) throws IOException {
    return find(user)
        .filter(account -> caller.account().isRoot() || account.uid() == caller.account().uid())
        .orElse(
            new Account(
                user.isEmpty() ? "unknown" : user, NO_ID, "unknown", NO_ID, List.of(), "", ""));
  }

  private Optional<Account> find(String user) throws IOException {
    if (!known.containsKey(user)) {
      known.put(user, user.matches("[\\w.@][\\w.@$-]*") ? lookUp(user) : Optional.empty());
    }
    return requireNonNull(known.get(user));
  }

  private Optional<Account> lookUp(String user) throws IOException {
    String[] passwd = output("/usr/bin/getent", "passwd", user).strip().split(":", -1);
    // getent takes a name of digits for a user id.
    if (passwd.length != 7 || !passwd[0].equals(user)) {
      return Optional.empty();
    }
    List<String> groups = Stream.of(output("/usr/bin/id", "-Gnz", "--", user).split("\0")).toList();
    return Optional.of(
        new Account(
            user,
            Long.parseLong(passwd[2]),
            groups.get(0),
            Long.parseLong(passwd[3]),
            groups,
            passwd[5],
            passwd[6]));
  }

  private String output(String... words) throws IOException {
    Caller.Result result =
        caller.runAs(caller.account(), Stream.of(words).map(Bytes::of).toList(), PATIENCE);
    if (result.status() == Caller.Result.OUT_OF_TIME) {
      throw new IOException(String.join(" ", words) + " did not answer");
    }
    return result.stdout();
  }
}
