package org.qferry.shims.maui.control;

import java.util.List;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Reservation;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;

/**
 * {@code releaseres}. As Maui does, it reports on stdout, and exits 0 when it refuses a user or
 * knows no such name.
 */
public final class Releaseres {
  public static final MauiSyntax SYNTAX = new MauiSyntax("RESERVATION...", "", "", 1);

  private Releaseres() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    for (String name : SYNTAX.parse(call).operands()) {
      Teaching.show(call, "scontrol", "delete", "ReservationName=" + name);
      call.out().println("\n\n" + release(name, call, cluster) + "\n\n");
    }
    return 0;
  }

  private static String release(String name, Invocation call, Cluster cluster) throws Complaint {
    Optional<Reservation> rule =
        cluster.site().list(Policy.RESERVATIONS).stream()
            .filter(found -> Booking.nameOf(found).equals(name))
            .findFirst();
    if (rule.isEmpty()) {
      return "ERROR:    cannot locate reservation '" + name + "'";
    } else if (!cluster.isOperator(call.caller())) {
      return "ERROR:     user "
          + call.caller().user()
          + " is not authorized to release reservation '"
          + name
          + "'";
    } else if (!rule.get().has(Reservation.FROM)) {
      throw MauiText.failure(
          call,
          "ERROR:    '"
              + name
              + "' is a standing reservation; take it out of the site's files, and reload them");
    }
    try {
      cluster.amend(call.caller(), List.of(new SiteChange.Reserve(name, Optional.empty())));
      return "released User reservation '" + name + "'";
    } catch (RefusedException e) {
      throw MauiText.failure(call, "ERROR:    " + e.refusal().describe());
    }
  }
}
