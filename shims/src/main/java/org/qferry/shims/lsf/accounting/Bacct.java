package org.qferry.shims.lsf.accounting;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.dialects.lsf.accounting.AcctReader;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.hosts.Load;
import org.qferry.shims.lsf.report.Paragraphs;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.Refusals;
import org.qferry.shims.text.Text;

/** IBM LSF's {@code bacct}: finished jobs, from lsb.acct, however long ago they ended. */
public final class Bacct {
  public static final Shim COMMAND =
      new LsfCommand(
          "-b -C= -d -D= -e -f= -l -m= -P= -q= -S= -u= -UF -w",
          "-aff -app= -gpu -Lp= -M= -N= -sla= -U= -x",
          "[JOBID | \"JOBID[INDEXES]\"]...",
          asked -> new Bacct(asked).run());

  /** For {@code -f}, which has to come through the caller in one piece. */
  private static final int LARGEST_FILE = 128 << 20;

  private final LsfCall asked;
  private final Paragraphs text;
  private final Totals totals = new Totals();

  private Bacct(LsfCall asked) {
    this.asked = asked;
    this.text = Paragraphs.of(asked);
  }

  private int run() throws Complaint, IOException {
    RecordFilter filter = new RecordFilter(asked);
    Optional<String> named = asked.options().value("-f");
    Path own = new AcctLog(asked.cluster().home()).file();
    int status = 0;
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                named.isPresent() ? open(named.get()) : openIfThere(own), UTF_8))) {
      asked
          .out()
          .println(
              "\nAccounting information about jobs that are: \n"
                  + filter.describe()
                  + Paragraphs.RULE);
      long number = 1;
      for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
        try {
          AcctReader.read(line).filter(filter).ifPresent(this::take);
        } catch (SyntaxException fault) {
          status =
              Lsf.failure(
                      "bacct: %s:%d:%d: %s; the line is left out"
                          .formatted(
                              named.orElse(own.toString()),
                              number,
                              fault.start() + 1,
                              fault.getMessage()))
                  .tell(asked.call());
        }
      }
    }
    if (totals.isEmpty()) {
      throw Lsf.failure(Refusals.NO_JOB);
    }
    totals.print(asked.out());
    return status;
  }

  private InputStream open(String path) throws Complaint {
    try {
      Bytes contents = asked.call().readFile(Bytes.of(path), LARGEST_FILE);
      if (contents.length() > LARGEST_FILE) {
        throw Lsf.failure(
            "bacct: " + path + ": a file may be at most " + (LARGEST_FILE >> 20) + " MB");
      }
      return new ByteArrayInputStream(contents.toArray());
    } catch (IOException e) {
      throw Lsf.failure("bacct: " + path + ": " + e.getMessage());
    }
  }

  private static InputStream openIfThere(Path log) throws IOException {
    return Files.exists(log) ? Files.newInputStream(log) : InputStream.nullInputStream();
  }

  private void take(FinishRecord job) {
    if (asked.options().hasAny("-l", "-UF")) {
      printLong(job);
    } else if (asked.options().hasAny("-b", "-w")) {
      printBrief(job);
    }
    totals.add(job);
  }

  private void printBrief(FinishRecord job) {
    String row =
        asked.has("-w")
            ? "%-8s %-8s %-12s %8s %7s %10s %-10s %-10s %s%n"
            : "%-8.8s %-8.8s %-12s %8s %7s %10s %-10.10s %-10.10s %.30s%n";
    if (totals.isEmpty()) {
      asked
          .out()
          .printf(
              "%n" + row,
              "U/UID",
              "QUEUE",
              "SUBMIT_TIME",
              "CPU_T",
              "WAIT",
              "TURNAROUND",
              "FROM",
              "EXEC_ON",
              "JOB_NAME");
    }
    String name = job.asked().name().isEmpty() ? job.asked().command() : job.asked().name();
    asked
        .out()
        .printf(
            row,
            Text.plain(job.user()),
            Text.plain(job.queue()),
            text.at(job.submitted()).substring(4, 16),
            "%.1f".formatted(Totals.cpu(job)),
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

    asked.out().println();
    text.print(
        "Job <"
            + job.id()
            + ">"
            + Paragraphs.item(
                "Job Name", Optional.of(request.name()).filter(name -> !name.isEmpty()))
            + Paragraphs.item("User", job.user())
            + Paragraphs.item("Project", request.project())
            + Paragraphs.item("Mail", option.apply("-u"))
            + Paragraphs.item("Status", outcome.toUpperCase(Locale.ROOT))
            + Paragraphs.item("Queue", job.queue())
            + Paragraphs.item("Command", request.command()));
    text.print(
        job.submitted(),
        "Submitted from host <"
            + Text.plain(request.fromHost())
            + ">"
            + Paragraphs.item("CWD", fromHome(request.directory()))
            + Paragraphs.item("Input File", option.apply("-i"))
            + Paragraphs.item("Output File", option.apply("-o"))
            + Paragraphs.item("Error File", option.apply("-e"))
            + ";");
    job.started()
        .ifPresent(
            start ->
                text.print(
                    start, "Dispatched to " + Text.plain(Paragraphs.hosts(job.slots())) + ";"));
    text.print(job.ended(), "Completed <" + outcome + ">.");
    asked
        .out()
        .println(
            "\nAccounting information about this job:\n     CPU_T     WAIT     TURNAROUND   STATUS     HOG_FACTOR    MEM    SWAP");
    asked
        .out()
        .printf(
            "%10.2f %8d %14d %8s %14.4f %6s %7s%n%s%n",
            Totals.cpu(job),
            Totals.waited(job),
            Totals.turnaround(job),
            outcome,
            Totals.hogFactor(job),
            Load.size(job.usage().peakResident()),
            "0M",
            Paragraphs.RULE);
  }

  /** The log keeps a directory in the owner's home relative to it. */
  private static String fromHome(String directory) {
    if (directory.startsWith("/")) {
      return directory;
    }
    return directory.isEmpty() ? "$HOME" : "$HOME/" + directory;
  }
}
