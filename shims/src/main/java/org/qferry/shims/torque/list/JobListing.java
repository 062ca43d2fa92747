package org.qferry.shims.torque.list;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Rows;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.DependText;
import org.qferry.shims.torque.view.JobAttributes;
import org.qferry.shims.torque.view.TorqueJob;
import org.qferry.shims.torque.view.TorqueXml;

/** The four views that {@code qstat} has of jobs. */
record JobListing(ShimCall call, DependText depend) {
  private static final String NOTHING = "-- ";
  private static final int LINE = 78;
  private static final int TAB = 8;

  void print(List<TorqueJob> jobs) {
    if (call.has("-x")) {
      call.println("<?xml version=\"1.0\"?>");
      call.println(
          TorqueXml.of(
              "Job",
              "Job_Id",
              jobs,
              TorqueJob::id,
              job ->
                  JobAttributes.of(
                      job, depend, call, time -> Long.toString(time.getEpochSecond()))));
    } else if (call.has("-f")) {
      jobs.forEach(this::printFull);
    } else if (call.hasAny("-a", "-i", "-r", "-n", "-s", "-u", "-G", "-M")) {
      printWide(jobs);
    } else {
      printPlain(jobs);
    }
  }

  private void printPlain(List<TorqueJob> jobs) {
    call.println("Job ID                    Name             User            Time Use S Queue");
    call.println("------------------------- ---------------- --------------- -------- - -----");
    boolean wholeNames = call.has("-l");
    try (Rows rows = new Rows(call.out())) {
      for (TorqueJob job : jobs) {
        // A blank in a name would shift the columns that clients count.
        String name = job.name().replace(' ', '_');
        rows.left(job.id(), 26)
            .left(wholeNames ? name : Text.tail(name, 16, "..."), 16)
            .fit(job.first().owner().user(), 15)
            .right(cpuTime(job), 8)
            .left(String.valueOf(job.state()), 1)
            .fit(job.first().queue(), 15)
            .end();
      }
    }
  }

  static String cpuTime(TorqueJob job) {
    if (job.run().isEmpty()) {
      return "0";
    }
    Duration used = job.cluster().usage(job.first()).cpuTime();
    return job.first().isFinished() || used.toSeconds() > 0 ? Text.hours(used) : "0";
  }

  private void printWide(List<TorqueJob> jobs) {
    call.println("");
    call.println(jobs.get(0).cluster().serverName() + ": ");
    call.println(" ".repeat(82) + "Req'd       Req'd       Elap");
    call.println(
        "Job ID                  Username    Queue    Jobname          SessID  NDS   TSK   Memory      Time    S   Time");
    call.println(
        "----------------------- ----------- -------- ---------------- ------ ----- ------ --------- --------- - ---------");
    Instant now = call.now().toInstant();
    String below = call.has("-1") ? "   " : "\n   ";
    try (Rows rows = new Rows(call.out())) {
      for (TorqueJob job : jobs) {
        Job first = job.first();
        Map<String, String> resources = job.resources();
        Optional<Long> session = job.run().flatMap(run -> job.cluster().processId(first));
        boolean runs = job.run().isPresent() && first.isRunning();
        rows.left(job.id(), 23)
            .fit(first.owner().user(), 11)
            .fit(first.queue(), 8)
            .fit(job.name().replace(' ', '_'), 16)
            .right(session.map(Object::toString).orElse(NOTHING), 6)
            .right(resources.getOrDefault("nodect", NOTHING), 5)
            .right(Integer.toString(JobFacts.asked(first, Chunk::fewestCpus)), 6)
            .right(memory(resources), 9)
            .right(resources.getOrDefault("walltime", NOTHING), 9)
            .left(String.valueOf(job.state()), 1)
            .endWith(
                Text.right(runs ? Text.hours(JobFacts.elapsed(first, now)) : NOTHING, 9)
                    + (call.has("-n") ? below + job.execHost().orElse(" " + NOTHING) : "")
                    + (call.has("-s") ? below + comment(job) : ""));
      }
    }
  }

  private String comment(TorqueJob job) {
    return JobAttributes.of(job, depend, call, Instant::toString)
        .getOrDefault("comment", " " + NOTHING);
  }

  /** One of the sizes, as asked; with -G in gigabytes, and with -M in megawords. */
  private String memory(Map<String, String> resources) {
    String written =
        Stream.of("vmem", "pvmem", "pmem", "mem")
            .map(resources::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(NOTHING);
    try {
      return call.has("-G")
          ? TorqueValues.size(written).dividedBy(1L << 30).bytes() + "gb"
          : call.has("-M")
              ? TorqueValues.size(written).dividedBy(8L << 20).bytes() + "mw"
              : written;
    } catch (SyntaxException noneAsked) {
      return written;
    }
  }

  private void printFull(TorqueJob job) {
    ZoneId zone = call.now().getZone();
    printAttributes(
        call,
        "Job Id: " + job.id(),
        JobAttributes.of(job, depend, call, time -> Text.ctime(time, zone)));
  }

  static void printAttributes(ShimCall call, String heading, Map<String, String> attributes) {
    call.println(heading);
    attributes.forEach(
        (name, value) ->
            call.println(
                call.hasAny("-1", "-w") ? "    " + name + " = " + value : folded(name, value)));
    call.println("");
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
