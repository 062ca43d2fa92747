package org.qferry.dialects.lsf;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.dialects.lsf.script.BsubReader;
import org.qferry.dialects.lsf.site.LsfSite;
import org.qferry.dialects.profile.KillSequence;
import org.qferry.dialects.profile.Profile;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Signal;

/** What shared code knows of this dialect. */
public final class LsfProfile {
  public static final Profile PROFILE =
      new Profile(
          Dialect.LSF,
          new Profile.Names(
              "LSF",
              "Openlava/LSF",
              "bsub",
              "-n",
              Pattern.compile("LS[BF]?_[A-Z0-9_]*"),
              "lshosts -w",
              "lsb.queues"),
          BsubReader::new,
          (files, commands, draft) -> LsfSite.read(files, draft),
          delay -> killSequence(delay.orElse(Duration.ofSeconds(10))),
          Set.of(
              Trait.LEGACY,
              Trait.SUBMITS_COMMANDS,
              Trait.READS_LATE_DIRECTIVES,
              Trait.SPOOLS_OUTPUT,
              Trait.SITE_SETS_SIZE_UNIT,
              Trait.NAMES_LICENCES_LIKE_NODE_RESOURCES,
              Trait.REQUEUES_FAILED_JOBS));

  private LsfProfile() {}

  private static KillSequence killSequence(Duration patience) {
    // rusage[mem=] only reserves: scripts exceed it, and their unit is often a guess.
    return new KillSequence(
        List.of(
            new KillSequence.Step(Signal.INT, patience),
            new KillSequence.Step(Signal.TERM, patience)),
        List.of(new KillSequence.Step(Signal.USR2, Duration.ofMinutes(10))),
        false);
  }
}
