package org.qferry.shims.maui.view;

import java.util.stream.Stream;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** What every Maui command does first: read its options, and check who is asking. */
public final class MauiClient {
  private MauiClient() {}

  public static Options parse(
      Invocation call, String synopsis, String options, String notActedOn, int fewestOperands)
      throws Complaint {
    OptionTable.Wording wording =
        new OptionTable.Wording() {
          @Override
          public Complaint unknown(String command, String option) {
            return usage(call, synopsis, "invalid option '" + option + "'");
          }

          @Override
          public Complaint lacksValue(String command, String option) {
            return usage(call, synopsis, "option '" + option + "' needs a value");
          }

          @Override
          public int status() {
            return 1;
          }
        };
    Options found = new OptionTable(wording, options, notActedOn).parse(call);
    if (found.operands().size() < fewestOperands) {
      throw usage(call, synopsis, "an argument is missing");
    }
    return found;
  }

  public static Complaint usage(Invocation call, String synopsis, String problem) {
    return new Complaint(1, "ERROR:    " + problem + "\nUsage: " + call.command() + " " + synopsis);
  }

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
