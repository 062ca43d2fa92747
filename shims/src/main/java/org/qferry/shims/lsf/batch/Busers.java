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
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.hosts.Slots;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code busers}. */
public final class Busers {
  public static final Shim COMMAND =
      new LsfCommand("-noheader", "-alloc -json -o= -w", "[USER | GROUP | all]...", Busers::run);

  private Busers() {}

  private static int run(LsfCall asked) throws Complaint, IOException {
    LsfSiteView view = asked.view();
    Map<String, Slots> byUser =
        Slots.by(asked.cluster().unfinishedJobs(), job -> job.owner().user());
    Set<String> known = known(view, byUser);
    List<String> given =
        asked.operands().isEmpty() ? List.of(asked.call().caller().user()) : asked.operands();
    Collection<String> names = asked.operands().contains("all") ? known : given;
    for (String name : names) {
      if (!known.contains(name) && !isAccount(name)) {
        throw Lsf.failure(name + ": Unknown user");
      }
    }
    asked.header("USER/GROUP          JL/P    MAX  NJOBS   PEND    RUN  SSUSP  USUSP    RSV ");
    for (String name : names) {
      String most =
          view.groups(Site.USER_GROUPS).containsKey(name)
              ? view.slotLimit(Scope.of(Scope.Dimension.GROUP, name))
              : view.slotLimit(
                  Scope.of(Scope.Dimension.USER, name), Scope.of(Scope.Dimension.USER, Scope.EACH));
      Slots slots = Slots.ofUsers(byUser, view.users(name));
      asked
          .out()
          .printf(
              "%-18s %5s %6s %6d %6d %6d %6d %6d %6d%n",
              name,
              "-",
              most,
              slots.all(),
              slots.pending(),
              slots.running(),
              0,
              slots.suspended(),
              0);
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
