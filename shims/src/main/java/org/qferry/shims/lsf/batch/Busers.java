package org.qferry.shims.lsf.batch;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code busers}. */
public final class Busers {

  private Busers() {}

  public static int run(ShimCall call) throws Complaint, IOException {
    LsfSiteView view = LsfSiteView.of(call);
    Map<String, Slots> byUser =
        Slots.by(call.cluster().unfinishedJobs(), job -> job.owner().user());
    Set<String> known = known(view, byUser);
    List<String> given =
        call.operands().isEmpty() ? List.of(call.caller().user()) : call.operands();
    Collection<String> names = call.operands().contains("all") ? known : given;
    for (String name : names) {
      if (!known.contains(name) && !isAccount(name)) {
        throw Lsf.failure(name + ": Unknown user");
      }
    }
    Lsf.header(call, "USER/GROUP          JL/P    MAX  NJOBS   PEND    RUN  SSUSP  USUSP    RSV ");
    for (String name : names) {
      String most =
          view.groups(Site.USER_GROUPS).containsKey(name)
              ? view.slotLimit(Scope.of(Scope.Dimension.GROUP, name))
              : view.slotLimit(
                  Scope.of(Scope.Dimension.USER, name), Scope.of(Scope.Dimension.USER, Scope.EACH));
      Slots slots = Slots.ofUsers(byUser, view.users(name));
      call.printLine(
          "%-18s     - %6s %6d %6d %6d      0 %6d      0",
          name, most, slots.all(), slots.pending(), slots.running(), slots.suspended());
    }
    return 0;
  }

  /** Whoever the site's files name, or has a job. */
  private static Set<String> known(LsfSiteView view, Map<String, Slots> byUser) {
    Set<String> names = new TreeSet<>(byUser.keySet());
    names.add("default");
    view.groups(Site.USER_GROUPS)
        .forEach(
            (group, members) -> {
              names.add(group);
              names.addAll(members);
            });
    view.site()
        .list(Policy.QUOTAS)
        .forEach(quota -> quota.scope().name(Scope.Dimension.USER).ifPresent(names::add));
    names.remove(Scope.EACH);
    return names;
  }

  private static boolean isAccount(String name) throws IOException {
    try {
      FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(name);
      return true;
    } catch (UserPrincipalNotFoundException unknown) {
      return false;
    }
  }
}
