package org.qferry.shims.slurm.list;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.OutputTable;
import org.qferry.shims.text.Text;

/** {@code sacct}, over the jobs that the engine still knows. */
public record Sacct(ShimCall call) {

  private static final Pattern COLUMN = Pattern.compile("(\\w+)(?:%(-?[0-9]{1,4}))?");

  /**
   * @param isScript whether this is the line of the job's script, rather than of its allocation
   */
  private record Row(SlurmJob shown, boolean isScript, Cluster cluster) {
    Job job() {
      return shown.job();
    }

    Ending.Usage usage() {
      return cluster.usage(job());
    }

    Object ofAllocation(Object value) {
      return isScript ? "" : value;
    }

    String step() {
      return isScript ? ".batch" : "";
    }
  }

  private static final List<OutputField<Row>> FIELDS =
      new OutputField.Choices<Row>()
          .add("JobID:-12", row -> row.shown().id() + row.step())
          .add("JobIDRaw:-12", row -> JobFacts.ownNumber(row.job()) + row.step())
          .add("JobName:10", row -> row.isScript() ? "batch" : JobFacts.name(row.job()))
          .add("Partition:10", row -> row.ofAllocation(row.shown().partition()))
          .add("Account:10", row -> row.job().request().get(Labels.ACCOUNT).map(Text::plain))
          .add("User:9", row -> row.ofAllocation(row.job().owner().user()))
          .add("Group:9", row -> row.ofAllocation(row.job().owner().group()))
          .add("AllocCPUS:10", row -> JobFacts.cpus(row.job()))
          .add("NCPUS:10", row -> JobFacts.cpus(row.job()))
          .add("NNodes:8", row -> JobFacts.nodes(row.job()))
          .add("NTasks:8", row -> row.isScript() ? 1 : "")
          .add("AllocTRES:10", row -> row.job().run().map(run -> row.shown().trackedResources()))
          .add(
              "NodeList:15",
              row -> row.job().run().isPresent() ? row.shown().nodeList() : "None assigned")
          .add("State:10", row -> row.shown().state().name().replace("COMPLETING", "RUNNING"))
          .add("Reason:22", row -> row.ofAllocation(row.shown().reason()))
          .add("ExitCode:8", row -> row.shown().exitCode())
          .add("Submit:19", row -> row.shown().submitted())
          .add("Start:19", row -> row.shown().time(JobFacts.started(row.job()), "Unknown"))
          .add("End:19", row -> row.shown().time(JobFacts.ended(row.job()), "Unknown"))
          .add("Elapsed:10", row -> SlurmValues.printTime(row.shown().elapsed()))
          .add("ElapsedRaw:10", row -> row.shown().elapsed().toSeconds())
          .add(
              "Timelimit:10",
              row ->
                  row.ofAllocation(
                      row.shown().timeLimit().map(SlurmValues::printTime).orElse("UNLIMITED")))
          .add(
              "CPUTime:10",
              row ->
                  SlurmValues.printTime(
                      row.shown().elapsed().multipliedBy(JobFacts.cpus(row.job()))))
          .add("TotalCPU:10", row -> SlurmValues.printTime(row.usage().cpuTime()))
          .add("ReqMem:10", row -> row.ofAllocation(SlurmJob.size(row.shown().leastMemory())))
          .add(
              "MaxRSS:10",
              row -> row.isScript() ? row.usage().peakResident().kilobytes() + "K" : "")
          .add(
              "Comment:14",
              row -> row.ofAllocation(row.job().request().get(Labels.COMMENT).map(Text::plain)))
          .add("WorkDir:20", row -> row.ofAllocation(row.shown().workDirectory()))
          .all();

  public int run() throws Complaint {
    if (call.has("--helpformat")) {
      FIELDS.forEach(field -> call.println(field.title()));
      return 0;
    }
    OutputTable<Row> table = table();
    List<Job> jobs = chosen();
    if (!call.has("--noheader")) {
      call.println(table.header());
      if (!isParsable()) {
        call.println(table.line(column -> "-".repeat(column.width())));
      }
    }
    for (SlurmJob shown : SlurmJob.of(jobs, true, call.now())) {
      call.println(table.row(new Row(shown, false, call.cluster())));
      if (shown.job().run().isPresent()
          && !shown.request().has(Launch.INTERACTIVE)
          && !call.has("--allocations")) {
        call.println(table.row(new Row(shown, true, call.cluster())));
      }
    }
    return 0;
  }

  private boolean isParsable() {
    return call.hasAny("--parsable", "--parsable2");
  }

  private OutputTable<Row> table() throws Complaint {
    String usual =
        call.has("--brief")
            ? "JobID,State,ExitCode"
            : "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    String format =
        call.value("--format").or(() -> call.environment().get("SACCT_FORMAT")).orElse(usual);
    String delimiter = isParsable() ? call.value("--delimiter").orElse("|") : " ";
    List<OutputTable.Column<Row>> columns = new ArrayList<>();
    for (String item : format.split("[, ]+")) {
      columns.add(column(item, isParsable() && !call.has("--parsable") ? "" : delimiter));
    }
    return OutputTable.delimited(columns, delimiter);
  }

  private OutputTable.Column<Row> column(String item, String after) throws Complaint {
    Matcher parts = COLUMN.matcher(item);
    String name = parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT) : item;
    OutputField<Row> field =
        FIELDS.stream()
            .filter(known -> known.title().toLowerCase(Locale.ROOT).startsWith(name))
            .findFirst()
            .orElseThrow(
                () -> SlurmErrors.error(call, "Invalid field requested: \"" + item + "\""));
    int width = parts.matches() ? OptionValues.field(parts, 2, field.width()) : field.width();
    return new OutputTable.Column<>(
        field, isParsable() ? 0 : Math.abs(width), width > 0, Sacct::cut, after);
  }

  private static String cut(Object value, int width) {
    return value.toString().length() <= width
        ? value.toString()
        : OutputTable.head(value, width - 1) + "+";
  }

  private List<Job> chosen() throws Complaint {
    List<String> ids =
        SlurmIds.split(call.value("--jobs").orElse("")).stream()
            .map(id -> id.replaceFirst("\\.batch$", ""))
            .toList();
    boolean everyones =
        !ids.isEmpty() || call.hasAny("--allusers", "--user") || call.caller().isRoot();
    Instant from = moment(call.value("--starttime")).orElse(Instant.MIN);
    Instant to = moment(call.value("--endtime")).orElse(Instant.MAX);
    return (ids.isEmpty() ? call.cluster().jobs() : SlurmIds.jobs(ids, call))
        .stream()
            .filter(JobFilter.of("--state", call))
            .filter(job -> call.maySee(job) && (everyones || call.owns(job)))
            .filter(job -> !job.submission().submitted().isAfter(to))
            .filter(job -> JobFacts.ended(job).filter(from::isAfter).isEmpty())
            .toList();
  }

  private Optional<Instant> moment(Optional<String> text) throws Complaint {
    try {

      return text.isEmpty()
          ? Optional.empty()
          : Optional.of(SlurmValues.pastMoment(text.get(), call.now()));
    } catch (SyntaxException e) {
      throw SlurmErrors.error(
          call, "Invalid time specification: " + text.orElse("") + ": " + e.getMessage());
    }
  }
}
