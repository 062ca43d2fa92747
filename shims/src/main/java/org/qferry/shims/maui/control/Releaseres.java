package org.qferry.shims.maui.control;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Reservation;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiText;

/**
 * {@code releaseres}. As Maui does, it reports on stdout, and exits 0 when it refuses a user or
 * knows no such name.
 */
public final class Releaseres {

  private Releaseres() {}

  public static int run(ShimCall call) throws Complaint {
    for (String name : call.operands()) {

      call.println("\n\n" + release(name, call) + "\n\n");
    }
    return 0;
  }

  /** The site's, which include those that have ended, and those that Slurm keeps. */
  static Stream<Reservation> all(ShimCall call) {
    return Stream.concat(
        call.site().list(Policy.RESERVATIONS).stream(),
        call.cluster().plans().reservations().stream().map(Schedule.Window::reservation));
  }

  private static String release(String name, ShimCall call) throws Complaint {
    Optional<Reservation> rule =
        all(call).filter(found -> MauiReservation.nameOf(found).equals(name)).findFirst();
    if (rule.isEmpty()) {
      return "ERROR:    cannot locate reservation '" + name + "'";
    } else if (!call.isOperator()) {
      return "ERROR:     user %s is not authorized to release reservation '%s'"
          .formatted(call.caller().user(), name);
    } else if (!rule.get().has(Reservation.FROM)) {
      String advice =
          call.cluster().reports().isEmpty()
              ? "take it out of the site's files, and reload them"
              : "take it out of scontrol.sh, and run: scontrol delete ReservationName="
                  + rule.get().name();
      throw MauiText.failure(call, "ERROR:    '" + name + "' is a standing reservation; " + advice);
    }
    try {
      call.amend(List.of(new SiteChange.Reserve(name, Optional.empty())));
      return "released User reservation '" + name + "'";
    } catch (RefusedException e) {
      throw MauiText.failure(call, "ERROR:    " + e.refusal().describe());
    }
  }
}
