package org.qferry.shims.lsf.batch;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/**
 * {@code bparams}. The intervals are shown as written, although qferry acts on each event at once.
 */
public final class Bparams {
  public static final Shim COMMAND = new LsfCommand("-a -l", "", "", Bparams::run);

  private Bparams() {}

  private record Parameter(String name, Object value, String unit, String meaning) {}

  private static int run(LsfCall asked) {
    LsfSiteView view = asked.view();
    PrintStream out = asked.out();
    if (asked.has("-a")) {
      Map<String, Object> all = new TreeMap<>();
      view.written("Parameters")
          .forEach(setting -> all.put(setting.name().toUpperCase(Locale.ROOT), setting.value()));
      inForce(view).forEach(parameter -> all.put(parameter.name(), parameter.value()));
      out.println("lsb.params configuration at " + Text.ctime(asked.call().now()));
      all.forEach((name, value) -> out.println("\t" + name + " = " + value));
    } else if (asked.has("-l")) {
      inForce(view)
          .forEach(
              parameter ->
                  out.printf(
                      "%s:%n    %s = %s%s%n%n",
                      parameter.meaning(), parameter.name(), parameter.value(), parameter.unit()));
    } else {
      long dispatch = view.parameter("MBD_SLEEP_TIME", 0);
      out.println("Default Queues:  " + String.join(" ", view.site().list(Site.DEFAULT_QUEUES)));
      out.println("Job Dispatch Interval:  " + dispatch + " seconds");
      out.println("Job Checking Interval:  " + view.parameter("SBD_SLEEP_TIME", 0) + " seconds");
      out.println(
          "Job Accepting Interval:  "
              + view.parameter("JOB_ACCEPT_INTERVAL", 0) * dispatch
              + " seconds");
    }
    return 0;
  }

  private static List<Parameter> inForce(LsfSiteView view) {
    Site site = view.site();
    List<Parameter> parameters =
        new ArrayList<>(
            List.of(
                new Parameter(
                    "DEFAULT_QUEUE",
                    String.join(" ", site.list(Site.DEFAULT_QUEUES)),
                    "",
                    "System default queues for automatic queue selection"),
                new Parameter(
                    "MBD_SLEEP_TIME",
                    view.parameter("MBD_SLEEP_TIME", 0),
                    " (seconds)",
                    "The interval for dispatching jobs by master batch daemon"),
                new Parameter(
                    "SBD_SLEEP_TIME",
                    view.parameter("SBD_SLEEP_TIME", 0),
                    " (seconds)",
                    "The interval for checking jobs by slave batch daemon"),
                new Parameter(
                    "JOB_ACCEPT_INTERVAL",
                    view.parameter("JOB_ACCEPT_INTERVAL", 0),
                    " (* MBD_SLEEP_TIME)",
                    "The interval for a host to accept two batch jobs")));
    site.get(Site.KEEP_FINISHED)
        .ifPresent(
            time ->
                parameters.add(
                    new Parameter(
                        "CLEAN_PERIOD",
                        time.toSeconds(),
                        " (seconds)",
                        "The amount of time during which finished jobs are kept in core")));
    parameters.add(
        new Parameter(
            "DEFAULT_PROJECT",
            view.written("Parameters", "", "DEFAULT_PROJECT").orElse("default"),
            "",
            "The default project assigned to jobs"));
    site.get(Site.KILL_DELAY)
        .ifPresent(
            time ->
                parameters.add(
                    new Parameter(
                        "JOB_TERMINATE_INTERVAL",
                        time.toSeconds(),
                        " ",
                        "The interval to terminate a job")));
    site.get(Site.MAX_ARRAY_ELEMENTS)
        .ifPresent(
            most ->
                parameters.add(
                    new Parameter(
                        "MAX_JOB_ARRAY_SIZE",
                        most,
                        "",
                        "The maximum number of jobs in a job array")));
    return parameters;
  }
}
