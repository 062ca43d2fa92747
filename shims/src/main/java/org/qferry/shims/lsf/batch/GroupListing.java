package org.qferry.shims.lsf.batch;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/** {@code bmgroup} and {@code bugroup}. */
public final class GroupListing {
  public static final Shim HOSTS =
      new LsfCommand(
          "-r -w",
          "-cu -l",
          "[GROUP]...",
          new GroupListing(Site.HOST_GROUPS, "HostGroup", "HOSTS")::run);
  public static final Shim USERS =
      new LsfCommand(
          "-r -w",
          "-l",
          "[GROUP]...",
          new GroupListing(Site.USER_GROUPS, "UserGroup", "USERS")::run);

  private final Key<Site, Map<String, List<String>>> kind;
  private final String section;
  private final String title;

  private GroupListing(Key<Site, Map<String, List<String>>> kind, String section, String title) {
    this.kind = kind;
    this.section = section;
    this.title = title;
  }

  private int run(LsfCall asked) throws Complaint {
    LsfSiteView view = asked.view();
    Set<String> groups = view.groups(kind).keySet();
    for (String name : asked.operands()) {
      if (!groups.contains(name)) {
        throw Lsf.failure(name + ": No such user/host group");
      }
    }
    if (groups.isEmpty()) {
      throw Lsf.failure("No user/host group defined in the system");
    }
    asked.header("GROUP_NAME    " + title);
    for (String name : asked.operands().isEmpty() ? groups : asked.operands()) {
      List<String> members = asked.has("-r") ? expanded(view, name) : direct(view, name);
      asked
          .out()
          .println(
              Text.left(asked.has("-w") ? name : Text.head(name, 12), 12)
                  + " "
                  + view.marked(members, kind));
    }
    return 0;
  }

  /** Its own members, and then its groups. */
  private List<String> direct(LsfSiteView view, String group) {
    Map<String, List<String>> groups = view.groups(kind);
    List<String> written =
        view.written(section, group, "GROUP_MEMBER").map(LsfSiteView::words).orElse(List.of());
    if (written.equals(List.of("all"))) {
      return written;
    }
    List<String> inner =
        written.stream().filter(name -> groups.containsKey(name) && !name.equals(group)).toList();
    Set<String> own = new LinkedHashSet<>(groups.getOrDefault(group, List.of()));
    inner.stream()
        .flatMap(name -> groups.getOrDefault(name, List.of()).stream())
        .filter(name -> !written.contains(name))
        .forEach(own::remove);
    return Stream.concat(own.stream(), inner.stream()).toList();
  }

  /** Its own members, and then those of its groups. */
  private List<String> expanded(LsfSiteView view, String group) {
    return Stream.concat(
            direct(view, group).stream().filter(name -> !view.groups(kind).containsKey(name)),
            view.groups(kind).getOrDefault(group, List.of()).stream())
        .distinct()
        .toList();
  }
}
