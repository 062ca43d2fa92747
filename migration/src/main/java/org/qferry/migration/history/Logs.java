package org.qferry.migration.history;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/** Reads accounting logs. Whatever is wrong with them is counted and reported, never thrown. */
public final class Logs {
  /** The rest are only counted. */
  private static final int MOST_LINES_REPORTED = 1000;

  private static final int LONGEST_EXCERPT = 4096;

  /** Within a second, ids tell the order of arrival. The rest brings repeats together. */
  private static final Comparator<LoggedJob> ARRIVAL =
      Comparator.comparingLong(LoggedJob::eligible)
          .thenComparingLong(LoggedJob::submitted)
          .thenComparing(LoggedJob::id, Logs::byNumbers)
          .thenComparingLong(LoggedJob::started)
          .thenComparingLong(LoggedJob::ended);

  private final SharedLogState shared = new SharedLogState();
  private final List<LoggedJob> jobs = new ArrayList<>();
  private final Set<History.Format> formats = EnumSet.noneOf(History.Format.class);
  private final List<Diagnostic> problems = new ArrayList<>();
  private long lines;
  private long otherRecords;
  private long commentsAndBlanks;
  private long unreadable;

  private Logs() {}

  /**
   * A directory stands for the files in it, but for some, such as the results of an earlier run.
   */
  public static List<Path> files(List<Path> logs, Predicate<Path> leftOut) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path log : logs) {
      if (Files.isDirectory(log) && Files.isReadable(log)) {
        try (Stream<Path> entries = Files.list(log)) {
          entries
              .filter(Files::isRegularFile)
              .filter(leftOut.negate())
              .sorted()
              .forEach(files::add);
        }
      } else {
        files.add(log);
      }
    }
    return files;
  }

  /** A directory stands for the files in it. */
  public static History read(List<Path> paths) {
    Logs logs = new Logs();
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        logs.readDirectory(path);
      } else {
        logs.readFile(path);
      }
    }
    return logs.history();
  }

  private void readDirectory(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      files.filter(Files::isRegularFile).sorted().forEach(this::readFile);
    } catch (IOException fault) {
      cannotRead(directory, fault);
    }
  }

  private void cannotRead(Path path, IOException fault) {
    problems.add(
        LogCode.UNREADABLE_LOG.error(
            new Origin.WholeFile(path.toString()), "cannot read it: " + Failures.cause(fault)));
  }

  private void readFile(Path path) {
    try (LineReader reader = new LineReader(path)) {
      new File(path.toString()).read(reader);
    } catch (IOException fault) {
      cannotRead(path, fault);
    }
  }

  /** One file, whose format is that of its first line that has one. */
  private final class File {
    private final String path;
    private final SwfLog swf = new SwfLog(shared);
    private @Nullable LogFormat format;
    private int number;

    File(String path) {
      this.path = path;
    }

    void read(LineReader reader) {
      int reported = problems.size();
      boolean more = true;
      while (more) {
        more = readLine(reader);
      }
      if (format == null && problems.size() > reported) {
        problems.subList(reported, problems.size()).clear();
        problems.add(
            LogCode.UNREADABLE_LOG
                .warning(
                    new Origin.WholeFile(path),
                    "not read: no line of it is a record of Torque, of lsb.acct or of the Standard Workload Format")
                .withRemedy("Give logs as plain text in UTF-8, or gzipped."));
      }
    }

    private boolean readLine(LineReader reader) {
      String line = "";
      number++;
      try {
        String text = reader.next();
        if (text == null) {
          return false;
        }
        // Joined files can have a byte-order mark on any line.
        line = (text.startsWith("\uFEFF") ? text.substring(1) : text).strip();
        take(line);
      } catch (SyntaxException mistake) {
        reject(line, mistake.start(), mistake.getMessage());
      } catch (IOException fault) {
        reject("", 0, "the file is damaged or cut short here (" + Failures.cause(fault) + ")");
        lines++;
        return false;
      }
      lines++;
      return true;
    }

    private void take(String line) throws SyntaxException {
      if (line.isEmpty() || line.startsWith(";") || line.startsWith("#")) {
        swf.comment(line);
        commentsAndBlanks++;
        return;
      }
      if (format == null) {
        format = recognise(line);
      }
      format.read(line).ifPresentOrElse(jobs::add, () -> otherRecords++);
    }

    private LogFormat recognise(String line) throws SyntaxException {
      if (TorqueLog.recognises(line)) {
        formats.add(History.Format.TORQUE);
        return new TorqueLog(shared);
      } else if (LsfLog.recognises(line)) {
        formats.add(History.Format.LSF);
        return new LsfLog(shared);
      } else if (SwfLog.recognises(line)) {
        formats.add(History.Format.SWF);
        return swf;
      }
      throw new SyntaxException("this is not the start of a record", 0, 0);
    }

    private void reject(String line, int offset, String cause) {
      unreadable++;
      if (problems.size() < MOST_LINES_REPORTED) {
        String excerpt = line.substring(0, Math.min(line.length(), LONGEST_EXCERPT));
        problems.add(
            LogCode.BAD_LOG_LINE.warning(
                new Span(path, number, offset + 1, 0, 0, excerpt), "left out: " + cause));
      }
    }
  }

  private History history() {
    jobs.sort(ARRIVAL);
    List<LoggedJob> distinct = new ArrayList<>(jobs.size());
    for (LoggedJob job : jobs) {
      if (distinct.isEmpty() || !job.equals(distinct.get(distinct.size() - 1))) {
        distinct.add(job);
      }
    }
    History.Lines counted =
        new History.Lines(
            lines,
            distinct.size(),
            jobs.size() - (long) distinct.size(),
            otherRecords,
            commentsAndBlanks,
            unreadable);
    return new History(distinct, formats, counted, problems, shared.machine(), shared.guesses());
  }

  /** Puts {@code 9} before {@code 10}, and {@code 7[9]} before {@code 7[10]}. */
  static int byNumbers(String a, String b) {
    int same = 0;
    while (same < Math.min(a.length(), b.length()) && a.charAt(same) == b.charAt(same)) {
      same++;
    }
    int byDigits = Integer.compare(digits(a, same), digits(b, same));
    return byDigits != 0 ? byDigits : a.compareTo(b);
  }

  private static int digits(String text, int from) {
    int to = from;
    while (to < text.length() && text.charAt(to) >= '0' && text.charAt(to) <= '9') {
      to++;
    }
    return to - from;
  }
}
