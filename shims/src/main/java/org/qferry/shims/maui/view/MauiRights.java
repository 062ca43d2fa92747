package org.qferry.shims.maui.view;

import java.util.function.Predicate;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/** Who may use which of Maui's commands. */
public final class MauiRights {
  private MauiRights() {}

  /** Managers, operators, and those whom ADMIN3 lets look at everything. */
  public static boolean maySeeAll(ShimCall call) {
    return call.isOperator()
        || call.site().list(Site.AS_WRITTEN).stream()
            .filter(setting -> setting.name().equalsIgnoreCase("ADMIN3"))
            .flatMap(setting -> OptionValues.list(setting.value()).stream())
            .anyMatch(name -> name.equals("ALL") || name.equals(call.caller().user()));
  }

  public static Predicate<MauiJob> visible(ShimCall call) {
    return maySeeAll(call) ? job -> true : job -> call.maySee(job.job());
  }

  public static void require(boolean isAuthorized, ShimCall call) throws Complaint {
    if (!isAuthorized) {
      String words = "ERROR:    user '%s' is not authorized to execute command '%s'\n";
      throw MauiText.failure(call, words.formatted(call.caller().user(), call.command()));
    }
  }
}
