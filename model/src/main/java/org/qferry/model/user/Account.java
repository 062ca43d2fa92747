package org.qferry.model.user;

import java.util.List;

/**
 * A Unix account, as the kernel and the user database give it.
 *
 * @param groups all of its groups, {@code group} among them
 */
public record Account(
    String user, long uid, String group, long gid, List<String> groups, String home, String shell) {
  public Account {
    groups = List.copyOf(groups);
  }

  public boolean isRoot() {
    return uid == 0;
  }
}
