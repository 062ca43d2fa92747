package org.qferry.shims.torque.list;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Rows;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.DependText;
import org.qferry.shims.torque.view.JobAttributes;
import org.qferry.shims.torque.view.TorqueJob;
import org.qferry.shims.torque.view.TorqueXml;

/** The four views that {@code qstat} has of jobs. */
final class JobListing {
  private static final String NOTHING = "-- ";
  private static final int LINE = 78;
  private static final int TAB = 8;

  private final Invocation call;
  private final Options options;
  private final PrintStream out;

  private final DependText depend;

  JobListing(Invocation call, Cluster cluster, Options options) {
    this.depend = new DependText(cluster);
    this.call = call;
    this.options = options;
    this.out = call.out();
  }

  void print(List<TorqueJob> jobs) {
    if (options.has("-x")) {
      out.println("<?xml version=\"1.0\"?>");
      out.println(TorqueXml.of("Job", jobs.stream().map(this::xmlAttributes)));
    } else if (options.has("-f")) {
      jobs.forEach(this::printFull);
    } else if (options.hasAny("-a", "-i", "-r", "-n", "-s", "-u", "-G", "-M")) {
      printWide(jobs);
    } else {
      printPlain(jobs);
    }
  }

  private void printPlain(List<TorqueJob> jobs) {
    out.println("Job ID                    Name             User            Time Use S Queue");
    out.println("------------------------- ---------------- --------------- -------- - -----");
    boolean wholeNames = options.has("-l");
    try (Rows rows = new Rows(out)) {
      for (TorqueJob job : jobs) {
        // A blank in a name would shift the columns that clients count.
        String name = job.name().replace(' ', '_');
        rows.left(job.id(), 26)
            .left(wholeNames ? name : Text.tail(name, 16, "..."), 16)
            .left(Text.head(job.first().owner().user(), 15), 15)
            .right(cpuTime(job), 8)
            .left(String.valueOf(job.state()), 1)
            .left(Text.head(job.first().queue(), 15), 15)
            .end();
      }
    }
  }

  private static String cpuTime(TorqueJob job) {
    if (job.run().isEmpty()) {
      return "0";
    }
    Duration used = job.cluster().usage(job.first()).cpuTime();
    return job.first().isFinished() || used.toSeconds() > 0 ? Text.hours(used) : "0";
  }

  private void printWide(List<TorqueJob> jobs) {
    out.println();
    out.println(jobs.get(0).cluster().serverName() + ": ");
    out.println(" ".repeat(82) + "Req'd       Req'd       Elap");
    out.println(
        "Job ID                  Username    Queue    Jobname          SessID  NDS   TSK   Memory      Time    S   Time");
    out.println(
        "----------------------- ----------- -------- ---------------- ------ ----- ------ --------- --------- - ---------");
    Instant now = call.now().toInstant();
    for (TorqueJob job : jobs) {
      Job first = job.first();
      Map<String, String> resources = job.resources();
      out.print(
          String.join(
              " ",
              Text.left(job.id(), 23),
              Text.left(Text.head(first.owner().user(), 11), 11),
              Text.left(Text.head(first.queue(), 8), 8),
              Text.left(Text.head(job.name().replace(' ', '_'), 16), 16),
              Text.right(
                  job.run()
                      .flatMap(run -> job.cluster().processId(first))
                      .map(Object::toString)
                      .orElse(NOTHING),
                  6),
              Text.right(resources.getOrDefault("nodect", NOTHING), 5),
              Text.right(JobFacts.asked(first, Chunk::fewestCpus), 6),
              Text.right(memory(resources), 9),
              Text.right(resources.getOrDefault("walltime", NOTHING), 9),
              String.valueOf(job.state()),
              Text.right(
                  job.run().isPresent() && first.isRunning()
                      ? Text.hours(JobFacts.elapsed(first, now))
                      : NOTHING,
                  9)));
      if (options.has("-n")) {
        out.print((options.has("-1") ? "   " : "\n   ") + job.execHost().orElse(" " + NOTHING));
      }
      if (options.has("-s")) {
        out.print(
            (options.has("-1") ? "   " : "\n   ")
                + JobAttributes.of(job, depend, call, Instant::toString)
                    .getOrDefault("comment", " " + NOTHING));
      }
      out.println();
    }
  }

  /** As asked; with -G in gigabytes, and with -M in megawords. */
  private String memory(Map<String, String> resources) {
    String written = resources.getOrDefault("mem", NOTHING);
    try {
      return options.has("-G")
          ? TorqueValues.size(written).dividedBy(1L << 30).bytes() + "gb"
          : options.has("-M")
              ? TorqueValues.size(written).dividedBy(8L << 20).bytes() + "mw"
              : written;
    } catch (SyntaxException noneAsked) {
      return written;
    }
  }

  private Map<String, String> xmlAttributes(TorqueJob job) {
    Map<String, String> attributes = new LinkedHashMap<>(Map.of("Job_Id", job.id()));
    attributes.putAll(
        JobAttributes.of(job, depend, call, time -> Long.toString(time.getEpochSecond())));
    return attributes;
  }

  private void printFull(TorqueJob job) {
    ZoneId zone = call.now().getZone();
    out.println("Job Id: " + job.id());
    printAttributes(
        JobAttributes.of(job, depend, call, time -> Text.ctime(time, zone)), options, out);
  }

  static void printAttributes(Map<String, String> attributes, Options options, PrintStream out) {
    attributes.forEach(
        (name, value) ->
            out.println(options.has("-1") ? "    " + name + " = " + value : folded(name, value)));
    out.println();
  }

  /** Breaks after a comma if the next item would not fit, and anywhere if one alone does not. */
  static String folded(String name, String value) {
    StringBuilder text = new StringBuilder("    ").append(name).append(" = ");
    int column = text.length();
    String[] items = value.split("(?<=,)");
    for (int n = 0; n < items.length; n++) {
      boolean startsLine = n > 0 && column + items[n].length() >= LINE;
      for (int at = 0; at < items[n].length(); at++) {
        if (column >= LINE || (at == 0 && startsLine)) {
          text.append("\n\t");
          column = TAB;
        }
        text.append(items[n].charAt(at));
        column++;
      }
    }
    return text.toString();
  }
}
