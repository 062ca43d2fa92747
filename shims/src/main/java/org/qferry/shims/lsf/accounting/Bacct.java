package org.qferry.shims.lsf.accounting;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.model.Bytes;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.report.LongFormat;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.text.Text;

/**
 * IBM LSF's {@code bacct}: finished jobs, from Slurm's accounting or lsb.acct, however long ago
 * they ended.
 */
public final class Bacct {

  /** For {@code -f}, which has to come through the caller in one piece. */
  private static final int LARGEST_FILE = 128 << 20;

  private final ShimCall call;
  private final LongFormat text;
  private final Totals totals = new Totals();

  public Bacct(ShimCall call) {
    this.call = call;
    this.text = LongFormat.of(call);
  }

  public int run() throws Complaint, IOException {
    RecordFilter filter = new RecordFilter(call);
    Optional<String> named = call.value("-f");
    InputStream file = named.isPresent() ? open(named.get()) : InputStream.nullInputStream();
    EndedJobs jobs = new EndedJobs(call, Instant.EPOCH);
    call.println("\nAccounting information about jobs that are: ");
    call.println(filter.describe() + LongFormat.RULE);
    Consumer<FinishRecord> reader = job -> Optional.of(job).filter(filter).ifPresent(this::take);
    if (named.isPresent()) {
      jobs.read(file, named.get(), reader);
    } else {
      jobs.forEachRecord(reader);
    }
    if (totals.isEmpty()) {
      throw Lsf.failure(LsfErrors.NO_JOB);
    }
    totals.print(call.out());
    if (totals.unmeasured() > 0 && call.cluster().reports().isPresent() && named.isEmpty()) {
      call.err()
          .println(
              "bacct: the CPU times leave out "
                  + English.counted(totals.unmeasured(), "job")
                  + " whose use Slurm did not measure; that takes slurmdbd and a JobAcctGatherType");
    }
    return jobs.isSound() ? 0 : Lsf.FAILED;
  }

  private InputStream open(String path) throws Complaint {
    try {
      Bytes contents = call.invocation().readFile(Bytes.of(path), LARGEST_FILE);
      if (contents.length() > LARGEST_FILE) {
        throw Lsf.failure(
            "bacct: " + path + ": a file may be at most " + (LARGEST_FILE >> 20) + " MB");
      }
      return new ByteArrayInputStream(contents.toArray());
    } catch (IOException e) {
      throw Lsf.failure("bacct: " + path + ": " + e.getMessage());
    }
  }

  private void take(FinishRecord job) {
    if (call.hasAny("-l", "-UF")) {
      printLong(job);
    } else if (call.hasAny("-b", "-w")) {
      printBrief(job);
    }
    totals.add(job);
  }

  private void printBrief(FinishRecord job) {
    String row = Lsf.layout(call, "%-8.8s %-8.8s %-12s %8s %7s %10s %-10.10s %-10.10s %.30s");
    if (totals.isEmpty()) {
      String titles = "U/UID QUEUE SUBMIT_TIME CPU_T WAIT TURNAROUND FROM EXEC_ON JOB_NAME";
      call.println("\n" + Text.header(row, titles));
    }
    String name = job.asked().name().isEmpty() ? job.asked().command() : job.asked().name();
    call.printLine(
        row,
        Text.plain(job.user()),
        Text.plain(job.queue()),
        text.at(job.submitted()).substring(4, 16),
        Totals.ifMeasured(job, "%.1f".formatted(Totals.cpu(job))),
        Totals.waited(job),
        Totals.turnaround(job),
        Text.plain(job.asked().fromHost()),
        Text.plain(job.slots().stream().findFirst().orElse("-")),
        Text.plain(name));
  }

  private void printLong(FinishRecord job) {
    FinishRecord.Asked request = job.asked();
    Function<String, Optional<String>> option =
        name -> Optional.ofNullable(request.options().get(name));
    String outcome = job.succeeded() ? "done" : "exit";

    call.println("");
    text.print(
        "Job <"
            + job.id()
            + ">"
            + LongFormat.item(
                "Job Name", Optional.of(request.name()).filter(name -> !name.isEmpty()))
            + LongFormat.item("User", job.user())
            + LongFormat.item("Project", request.project())
            + LongFormat.item("Mail", option.apply("-u"))
            + LongFormat.item("Status", outcome.toUpperCase(Locale.ROOT))
            + LongFormat.item("Queue", job.queue())
            + LongFormat.item("Command", request.command()));
    text.print(
        job.submitted(),
        "Submitted from host <"
            + Text.plain(request.fromHost())
            + ">"
            + LongFormat.item("CWD", fromHome(request.directory()))
            + LongFormat.items(option, "Input File -i", "Output File -o", "Error File -e")
            + ";");
    String hosts = Text.plain(LongFormat.hosts(job.slots()));
    job.started().ifPresent(start -> text.print(start, "Dispatched to " + hosts + ";"));
    text.print(job.ended(), "Completed <" + outcome + ">.");
    call.println(
        "\nAccounting information about this job:\n     CPU_T     WAIT     TURNAROUND   STATUS     HOG_FACTOR    MEM    SWAP");
    call.printLine(
        "%10s %8d %14d %8s %14s %6s      0M%n%s",
        Totals.ifMeasured(job, Text.format("%.2f", Totals.cpu(job))),
        Totals.waited(job),
        Totals.turnaround(job),
        outcome,
        Totals.ifMeasured(job, Text.format("%.4f", Totals.hogFactor(job))),
        Totals.ifMeasured(job, Load.size(job.usage().peakResident())),
        LongFormat.RULE);
  }

  /** The log keeps a directory in the owner's home relative to it. */
  static String fromHome(String directory) {
    if (directory.startsWith("/")) {
      return directory;
    }
    return directory.isEmpty() ? "$HOME" : "$HOME/" + directory;
  }
}
