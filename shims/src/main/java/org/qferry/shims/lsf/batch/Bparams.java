package org.qferry.shims.lsf.batch;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.model.site.Site;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/**
 * {@code bparams}. The intervals are shown as written, although qferry acts on each event at once.
 */
public final class Bparams {

  private Bparams() {}

  private record Parameter(String name, Optional<?> value, String unit, String meaning) {}

  public static int run(ShimCall call) {
    LsfSiteView view = LsfSiteView.of(call);

    if (call.has("-a")) {
      Map<String, Object> all = new TreeMap<>();
      view.written("Parameters")
          .forEach(setting -> all.put(setting.name().toUpperCase(Locale.ROOT), setting.value()));
      inForce(view)
          .forEach(parameter -> all.put(parameter.name(), parameter.value().orElseThrow()));
      call.println("lsb.params configuration at " + Text.ctime(call.now()));
      all.forEach((name, value) -> call.println("\t" + name + " = " + value));
    } else if (call.has("-l")) {
      for (Parameter each : inForce(view)) {
        call.println(each.meaning() + ":");
        call.println(
            "    " + each.name() + " = " + each.value().orElseThrow() + each.unit() + "\n");
      }
    } else {
      long dispatch = view.parameter("MBD_SLEEP_TIME");
      call.println("Default Queues:  " + String.join(" ", view.site().list(Site.DEFAULT_QUEUES)));
      call.println("Job Dispatch Interval:  " + dispatch + " seconds");
      call.println("Job Checking Interval:  " + view.parameter("SBD_SLEEP_TIME") + " seconds");
      long accept = view.parameter("JOB_ACCEPT_INTERVAL") * dispatch;
      call.println("Job Accepting Interval:  " + accept + " seconds");
    }
    return 0;
  }

  private static List<Parameter> inForce(LsfSiteView view) {
    Site site = view.site();
    List<Parameter> all =
        List.of(
            new Parameter(
                "DEFAULT_QUEUE",
                Optional.of(String.join(" ", site.list(Site.DEFAULT_QUEUES))),
                "",
                "System default queues for automatic queue selection"),
            interval(view, "MBD_SLEEP_TIME", "seconds", "dispatching jobs by master batch daemon"),
            interval(view, "SBD_SLEEP_TIME", "seconds", "checking jobs by slave batch daemon"),
            interval(
                view, "JOB_ACCEPT_INTERVAL", "* MBD_SLEEP_TIME", "a host to accept two batch jobs"),
            new Parameter(
                "CLEAN_PERIOD",
                site.get(Site.KEEP_FINISHED).map(Duration::toSeconds),
                " (seconds)",
                "The amount of time during which finished jobs are kept in core"),
            new Parameter(
                "DEFAULT_PROJECT",
                view.written("Parameters", "", "DEFAULT_PROJECT").or(() -> Optional.of("default")),
                "",
                "The default project assigned to jobs"),
            new Parameter(
                "JOB_TERMINATE_INTERVAL",
                site.get(Site.KILL_DELAY).map(Duration::toSeconds),
                " ",
                "The interval to terminate a job"),
            new Parameter(
                "MAX_JOB_ARRAY_SIZE",
                site.get(Site.MAX_ARRAY_ELEMENTS),
                "",
                "The maximum number of jobs in a job array"));
    return all.stream().filter(parameter -> parameter.value().isPresent()).toList();
  }

  private static Parameter interval(LsfSiteView view, String name, String unit, String purpose) {
    return new Parameter(
        name, Optional.of(view.parameter(name)), " (" + unit + ")", "The interval for " + purpose);
  }
}
