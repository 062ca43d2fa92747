package org.qferry.embedded;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.qferry.model.user.Account;

/**
 * root, and the accounts that {@code tools/test-accounts} makes. They need not exist.
 *
 * @param ids the uid and gid of user1, then of user2 and user3
 */
public record TestAccounts(List<Long> ids) {
  public static final List<String> USERS = List.of("user1", "user2", "user3");
  public static final TestAccounts USUAL =
      new TestAccounts(List.of(1001L, 1001L, 1002L, 1001L, 1003L, 1002L));

  Optional<Account> named(String user, Path homes) {
    int at = 2 * USERS.indexOf(user);
    String home = homes.resolve(user).toString();
    if (user.equals("root")) {
      return Optional.of(new Account(user, 0, "root", 0, List.of("root"), home, "/bin/bash"));
    } else if (at < 0) {
      return Optional.empty();
    }
    String group = user.equals("user3") ? "phys" : "chem";
    return Optional.of(
        new Account(user, ids.get(at), group, ids.get(at + 1), List.of(group), home, "/bin/bash"));
  }
}
