package org.qferry.slurm.command;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;

/** What came of one of Slurm's commands. */
public record Answer(String program, Caller.Result result) {
  /** Slurm's words for a message that may have been carried out, though no answer came. */
  private static final List<String> LOST_IN_TRANSIT =
      List.of(
          "Unable to contact slurm controller",
          "Socket timed out",
          "Zero Bytes were transmitted",
          "Connection reset",
          "Connection refused",
          "Broken pipe",
          "Transport endpoint is not connected",
          "Communication connection failure",
          "Message send failure",
          "Message receive failure",
          "Unexpected message received",
          "in standby mode",
          "Problem talking to the database");

  /** Its words for a message that it has not carried out, and asks to be sent again. */
  private static final List<String> TRY_AGAIN =
      List.of("Resource temporarily unavailable", "try again later", "please retry");

  public boolean succeeded() {
    return result.status() == 0;
  }

  public String text() {
    return result.stdout();
  }

  public boolean says(String words) {
    return result.stderr().contains(words);
  }

  /** Slurm neither did nor refused it, as far as is known. */
  public boolean isSilence() {
    return !succeeded()
        && (result.status() == Caller.Result.OUT_OF_TIME
            || LOST_IN_TRANSIT.stream().anyMatch(this::says));
  }

  /** The message certainly did not arrive, so to send it again does nothing twice. */
  public boolean wasNeverSent() {
    return isSilence()
        && (says("(connect failure)") || says("in standby mode"))
        && Stream.of("timed out", "Zero Bytes", "reset").noneMatch(this::says);
  }

  public boolean asksForRetry() {
    return !succeeded() && TRY_AGAIN.stream().anyMatch(this::says);
  }

  /** Slurm's own words, on one line. */
  public String cause() {
    if (result.status() == Caller.Result.OUT_OF_TIME) {
      return program + " did not end in time";
    }
    String words =
        result
            .stderr()
            .lines()
            .map(line -> line.replaceFirst("^(" + program + ": )?(error: )?", "").strip())
            .filter(line -> !line.isEmpty())
            .distinct()
            .collect(joining("; "));
    return program + ": " + (words.isEmpty() ? "ended with status " + result.status() : words);
  }
}
