package org.qferry.shims.maui.view;

import java.util.stream.Stream;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;

/** Who may use which of Maui's commands. */
public final class MauiClient {
  private MauiClient() {}

  /** Managers, operators, and those whom ADMIN3 lets look at everything. */
  public static boolean maySeeAll(Invocation call, Cluster cluster) {
    return cluster.isOperator(call.caller())
        || cluster.site().list(Site.AS_WRITTEN).stream()
            .filter(setting -> setting.name().equalsIgnoreCase("ADMIN3"))
            .flatMap(setting -> Stream.of(setting.value().split("[\\s,]+")))
            .anyMatch(name -> name.equals("ALL") || name.equals(call.caller().user()));
  }

  public static void require(boolean isAuthorized, Invocation call) throws Complaint {
    if (!isAuthorized) {
      throw MauiText.failure(
          call,
          "ERROR:    user '"
              + call.caller().user()
              + "' is not authorized to execute command '"
              + call.command()
              + "'\n");
    }
  }
}
