package org.qferry.shims.lsf.batch;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Family;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code bmgroup} and {@code bugroup}. */
public record GroupListing(Key<Site, Map<String, List<String>>> kind, String section, String title)
    implements Family.Body {

  @Override
  public int run(ShimCall call) throws Complaint {
    LsfSiteView view = LsfSiteView.of(call);
    Set<String> groups = view.groups(kind).keySet();
    for (String name : call.operands()) {
      if (!groups.contains(name)) {
        throw Lsf.failure(name + ": No such user/host group");
      }
    }
    if (groups.isEmpty()) {
      throw Lsf.failure("No user/host group defined in the system");
    }
    Lsf.header(call, "GROUP_NAME    " + title);
    for (String name : call.operands().isEmpty() ? groups : call.operands()) {
      List<String> members = call.has("-r") ? expanded(view, name) : direct(view, name);
      call.printLine(Lsf.layout(call, "%-12.12s %s"), name, view.marked(members, kind));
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
