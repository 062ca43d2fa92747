package org.qferry.scripted;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.qferry.embedded.TestAccounts;

/**
 * What a real Slurm did during one case, in order. In its file, each event starts at the margin,
 * and what belongs to it is indented:
 *
 * <pre>
 * ask CALL        a call that changes nothing. Below it: "| stdout", "! stderr", "= status"
 * order CALL      one that may change something
 * job ID CALL     one that a running job made
 * start ID        Slurm started the job's script. Below it: "| VARIABLE=value"
 * end ID          the script had ended
 * phase           the case began or ended a wait
 * </pre>
 *
 * @param ended the time on the cluster when the case was over
 */
record Recording(Instant ended, TestAccounts accounts, List<Event> events) {
  private static final String HEADING = "# Written by tools/record-slurm. Never edit it.";

  enum Kind {
    ASK,
    ORDER,
    JOB,
    START,
    END,
    PHASE
  }

  /** What a program printed, and its status. */
  record Reply(String out, String err, int status) {
    static final Reply NONE = new Reply("", "", 0);
  }

  record Event(Kind kind, String subject, Reply reply) {
    boolean is(Kind wanted, String about) {
      return kind == wanted && subject.equals(about);
    }

    /** Whether it is the case's own doing, and may change the answers after it. */
    boolean isStep() {
      return kind == Kind.ORDER || kind == Kind.PHASE;
    }

    @Override
    public String toString() {
      return (kind.name().toLowerCase(Locale.ROOT) + " " + subject).strip();
    }
  }

  /** The file with the answers of a cluster that nothing has been done to, which cases share. */
  static Path idleFile(Path folder, String cluster) {
    return folder.resolve("idle-" + cluster + ".txt");
  }

  static Recording read(Path file) throws IOException {
    String[] parts = Files.readString(file).split("\n(?!  )");
    List<Event> events = new ArrayList<>();
    for (int at = 3; at < parts.length; at++) {
      List<String> lines = List.of(parts[at].split("\n"));
      String[] words = (lines.get(0) + " ").split(" ", 2);
      events.add(
          new Event(
              Kind.valueOf(words[0].toUpperCase(Locale.ROOT)),
              words[1].strip(),
              new Reply(
                  below(lines, "  | "),
                  below(lines, "  ! "),
                  Integer.parseInt("0" + below(lines, "  = ").strip()))));
    }
    return new Recording(
        Instant.ofEpochSecond(numbers(parts[1]).get(0)),
        new TestAccounts(numbers(parts[2])),
        events);
  }

  private static List<Long> numbers(String line) {
    return Stream.of(line.split(" ")).skip(1).map(Long::valueOf).toList();
  }

  private static String below(List<String> lines, String sign) {
    return lines.stream()
        .filter(line -> line.startsWith(sign))
        .map(line -> line.substring(sign.length()) + "\n")
        .collect(joining());
  }

  void write(Path file) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(HEADING);
    lines.add("ended " + ended.getEpochSecond());
    lines.add(accounts.ids().stream().map(Object::toString).collect(joining(" ", "ids ", "")));
    for (Event event : events) {
      lines.add(event.toString());
      event.reply().out().lines().forEach(line -> lines.add("  | " + line));
      event.reply().err().lines().forEach(line -> lines.add("  ! " + line));
      if (event.reply().status() != 0) {
        lines.add("  = " + event.reply().status());
      }
    }
    Files.createDirectories(file.getParent());
    Files.write(file, lines);
  }
}
