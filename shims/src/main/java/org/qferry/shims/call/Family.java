package org.qferry.shims.call;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.scripts.commands.SlurmEquivalent;

/** What the commands of one system do alike, and the code behind each. */
public interface Family {
  /** What a command does once its options are known. */
  interface Body {
    /** Returns the exit status. */
    int run(ShimCall call) throws IOException, InterruptedException, Complaint;
  }

  Body body(String command);

  /** How much of the site a call needs as it is now. Absent unless it shows or changes the site. */
  default Optional<SiteDetail> needsOfSite(ShimCall call) {
    return Optional.empty();
  }

  /** Whether the call only asks for the version or for help, which this then prints. */
  boolean answersAlone(ShimCall call);

  /**
   * @param problem empty if the operands are too few or too many
   */
  Complaint misuse(ShimCall call, String problem);

  /** For an option that is unknown or lacks its value. As GNU getopt has it, unless overridden. */
  default Complaint badOption(ShimCall call, String option, boolean lacksValue) {
    boolean isLong = option.startsWith("--");
    String words =
        lacksValue
            ? (isLong ? "option '%s' requires an argument" : "option requires an argument -- '%s'")
            : (isLong ? "unrecognized option '%s'" : "invalid option -- '%s'");
    return misuse(
        call, call.command() + ": " + words.formatted(isLong ? option : option.substring(1)));
  }

  /** The id of the job that an operand names, as Slurm writes it. */
  default Stream<String> slurmIds(ShimCall call, String operand) {
    return Stream.of(operand);
  }

  /** A value that only this family's {@link SlurmEquivalent}s name. */
  default List<String> slurmValue(ShimCall call, String name) throws Complaint {
    throw new IllegalArgumentException("no equivalent of " + call.command() + " can use " + name);
  }
}
