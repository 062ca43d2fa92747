package org.qferry.shims.torque.list;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.qferry.model.job.Job;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.DependText;
import org.qferry.shims.torque.view.JobAttributes;
import org.qferry.shims.torque.view.SiteAttributes;
import org.qferry.shims.torque.view.TorqueJob;

/** PBS Pro's views of jobs: {@code -F json}, {@code -w} and {@code -H}. */
record ProListing(ShimCall call, DependText depend) {
  private static final Pattern NUMBER = Pattern.compile("0|-?[1-9][0-9]{0,17}");

  /** A name or an account is text, whatever it looks like. */
  private static final Pattern COUNTED =
      Pattern.compile(
          "Priority|Exit_status|session_id|substate|run_count|array_index|queue_rank|total_jobs|max_\\w+|[Rr]esources?_\\w+\\..*");

  private static final Map<String, String> RENAMED =
      Map.of(
          "exit_status", "Exit_status",
          "start_time", "stime",
          "start_count", "run_count",
          "comp_time", "obittime",
          "job_array_id", "array_index",
          "job_array_request", "array_indices_submitted",
          "submit_args", "Submit_arguments",
          "submit_host", "Submit_Host");

  /**
   * Whether an option that only PBS Pro has is given. Its -x then asks for finished jobs too, and
   * not for XML.
   */
  static boolean isAsked(ShimCall call) {
    return call.hasAny("-F", "-w", "-H");
  }

  void print(List<TorqueJob> jobs) throws IOException {
    if (call.has("-F")) {
      printJson(call, "Jobs", jobs, TorqueJob::id, this::attributes);
    } else if (call.has("-f")) {
      jobs.forEach(job -> JobListing.printAttributes(call, "Job Id: " + job.id(), attributes(job)));
    } else if (!jobs.isEmpty() && call.hasAny("-a", "-i", "-r", "-n", "-s", "-u", "-H")) {
      printRequests(jobs);
    } else if (!jobs.isEmpty()) {
      call.println(
          "Job id                         Name            User             Time Use S Queue");
      call.println(
          "-----------------------------  --------------- ---------------  -------- - ---------------");
      for (TorqueJob job : jobs) {
        call.printLine(
            "%-30s %-15s %-15s  %8s %s %-15s",
            job.id(),
            cut(job.name(), 15),
            cut(job.first().owner().user(), 15),
            JobListing.cpuTime(job),
            state(job),
            cut(job.first().queue(), 15));
      }
    }
  }

  private void printRequests(List<TorqueJob> jobs) {
    int[] widths =
        call.has("-w") ? new int[] {30, 15, 15, 15, 8, 4, 5} : new int[] {15, 8, 8, 10, 6, 3, 3};
    String layout =
        Text.format(
            "%%-%ds %%-%ds %%-%ds %%-%ds %%%ds %%%ds %%%ds %%6s %%5s %%1s %%5s",
            IntStream.of(widths).boxed().toArray());
    call.println("\n" + call.cluster().serverName() + ": ");
    call.println(" ".repeat(IntStream.of(widths).sum() + widths.length) + "Req'd  Req'd   Elap");
    call.println(
        Text.format(
                layout.replaceAll("%(?=[0-9])", "%-"),
                "Job ID",
                "Username",
                "Queue",
                "Jobname",
                "SessID",
                "NDS",
                "TSK",
                "Memory",
                "Time",
                "S",
                "Time")
            .stripTrailing());
    call.printLine(
        layout,
        IntStream.concat(IntStream.of(widths), IntStream.of(6, 5, 1, 5))
            .mapToObj("-"::repeat)
            .toArray());
    String below = call.has("-1") ? " " : "\n   ";
    for (TorqueJob job : jobs) {
      Job first = job.first();
      call.println(
          Text.format(
                  layout,
                  job.id(),
                  cut(first.owner().user(), widths[1]),
                  cut(first.queue(), widths[2]),
                  cut(job.name(), widths[3]),
                  job.run()
                      .flatMap(run -> job.cluster().processId(first))
                      .map(Object::toString)
                      .orElse("--"),
                  JobFacts.nodes(first),
                  JobFacts.cpus(first),
                  job.resources().getOrDefault("mem", "--"),
                  JobFacts.timeLimit(first).map(ProListing::minutes).orElse("--"),
                  state(job),
                  job.run()
                      .map(run -> minutes(JobFacts.elapsed(first, call.now().toInstant())))
                      .orElse("--"))
              + (call.has("-n") ? below + job.execHost().orElse("--") : "")
              + (call.has("-s") ? below + attributes(job).getOrDefault("comment", "--") : ""));
    }
  }

  private static String minutes(Duration time) {
    return Text.twoDigits(time.toHours()) + ":" + Text.twoDigits(time.toMinutesPart());
  }

  /** A blank in a name would shift the columns that clients count. */
  private static String cut(String text, int width) {
    return (text.length() > width ? text.substring(0, width - 1) + "*" : text).replace(' ', '_');
  }

  private static char state(TorqueJob job) {
    if (job.state() == 'C') {
      return job.isWholeArray() || job.first().id().index().isEmpty() ? 'F' : 'X';
    }
    return job.isWholeArray() && job.jobs().stream().anyMatch(each -> each.run().isPresent())
        ? 'B'
        : job.state();
  }

  private Map<String, String> attributes(TorqueJob job) {
    Map<String, String> attributes = new LinkedHashMap<>();
    JobAttributes.of(job, depend, call, time -> Text.ctime(time, call.now().getZone()))
        .forEach((name, value) -> attributes.put(RENAMED.getOrDefault(name, name), value));
    attributes.put("job_state", String.valueOf(state(job)));
    attributes.putIfAbsent("Resource_List.ncpus", Integer.toString(JobFacts.cpus(job.first())));
    attributes.putIfAbsent("Resource_List.nodect", Integer.toString(JobFacts.nodes(job.first())));
    if (job.isWholeArray()) {
      attributes.put("array", "True");
    }
    // Clients take a finished job with no status for a success.
    if (job.state() == 'C'
        && !job.jobs().stream().allMatch(each -> each.ending().orElseThrow().succeeded())) {
      attributes.merge(
          "Exit_status",
          job.isWholeArray() ? "1" : Integer.toString(TorqueJob.DELETED),
          (own, other) -> own.equals("0") ? other : own);
    }
    return attributes;
  }

  /**
   * @param kind the member that holds the items, which is left out if there are none
   */
  static <T> void printJson(
      ShimCall call,
      String kind,
      List<T> items,
      Function<T, String> name,
      Function<T, Map<String, String>> attributes)
      throws IOException {
    try (JsonGenerator json =
        new JsonFactory()
            .createGenerator(call.out())
            .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeNumberField("timestamp", call.now().toEpochSecond());
      json.writeStringField("pbs_version", SiteAttributes.RELEASE);
      json.writeStringField("pbs_server", call.cluster().serverName());
      if (!items.isEmpty()) {
        json.writeObjectFieldStart(kind);
      }
      for (T item : items) {
        json.writeObjectFieldStart(name.apply(item));
        write(attributes.apply(item), json);
        json.writeEndObject();
      }
    }
    call.println("");
  }

  private static void write(Map<String, String> attributes, JsonGenerator json) throws IOException {
    Map<String, List<Map.Entry<String, String>>> groups =
        attributes.entrySet().stream()
            .collect(
                groupingBy(
                    entry -> entry.getKey().split("\\.", 2)[0],
                    LinkedHashMap::new,
                    Collectors.toList()));
    for (Map.Entry<String, List<Map.Entry<String, String>>> group : groups.entrySet()) {
      Map.Entry<String, String> first = group.getValue().get(0);
      json.writeFieldName(group.getKey());
      if (first.getKey().equals("Variable_List")) {
        json.writeStartObject();
        for (String variable : first.getValue().split(",(?=\\w+=)", -1)) {
          String[] parts = variable.split("=", 2);
          json.writeStringField(parts[0], parts[parts.length - 1]);
        }
        json.writeEndObject();
      } else if (first.getKey().contains(".")) {
        json.writeStartObject();
        for (Map.Entry<String, String> member : group.getValue()) {
          json.writeFieldName(member.getKey().substring(group.getKey().length() + 1));
          writeValue(member, json);
        }
        json.writeEndObject();
      } else {
        writeValue(first, json);
      }
    }
  }

  private static void writeValue(Map.Entry<String, String> attribute, JsonGenerator json)
      throws IOException {
    if (NUMBER.matcher(attribute.getValue()).matches()
        && COUNTED.matcher(attribute.getKey()).matches()) {
      json.writeNumber(attribute.getValue());
    } else {
      json.writeString(attribute.getValue());
    }
  }
}
