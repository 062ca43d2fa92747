package org.qferry.dialects.slurm;

import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.dialects.profile.KillSequence;
import org.qferry.dialects.profile.Profile;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.slurm.script.SbatchReader;
import org.qferry.dialects.slurm.site.SlurmSite;
import org.qferry.model.Dialect;

/** What shared code knows of this dialect. */
public final class SlurmProfile {
  public static final Profile PROFILE =
      new Profile(
          Dialect.SLURM,
          new Profile.Names(
              "Slurm",
              "Slurm",
              "sbatch",
              "--ntasks=",
              Pattern.compile("SLURMD?_[A-Z0-9_]+"),
              "slurmd -C",
              "the file that has the PartitionName lines"),
          SbatchReader::new,
          (files, commands, draft) -> SlurmSite.read(files, draft),
          delay -> KillSequence.terminating(delay.orElse(Duration.ofSeconds(30))),
          Set.of(Trait.MAILS_WITH_SUBJECT_OPTION));

  private SlurmProfile() {}
}
