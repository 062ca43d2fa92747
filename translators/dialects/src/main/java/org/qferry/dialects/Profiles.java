package org.qferry.dialects;

import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.lsf.LsfProfile;
import org.qferry.dialects.profile.Profile;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.slurm.SlurmProfile;
import org.qferry.dialects.torque.TorqueProfile;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Site;

/** The way to each dialect's profile. */
public final class Profiles {
  private Profiles() {}

  public static Profile of(Dialect dialect) {
    return switch (dialect) {
      case PBS -> TorqueProfile.PROFILE;
      case LSF -> LsfProfile.PROFILE;
      case SLURM -> SlurmProfile.PROFILE;
    };
  }

  public static Profile of(JobRequest request) {
    return of(request.dialect());
  }

  /** Of a site that was read from files. */
  public static Profile.Names names(Site site) {
    return of(site.dialect().orElseThrow()).names();
  }

  /** Whether the site was read from files of a dialect that has it. */
  public static boolean has(Site site, Trait trait) {
    return site.dialect().filter(dialect -> of(dialect).has(trait)).isPresent();
  }

  /** The dialects that have it, the oldest first. */
  public static Stream<Dialect> with(Trait trait) {
    return Stream.of(Dialect.values()).filter(dialect -> of(dialect).has(trait));
  }

  /** The legacy dialect whose submit command has this name. */
  public static Optional<Dialect> submittedBy(String command) {
    return with(Trait.LEGACY)
        .filter(dialect -> of(dialect).names().submitCommand().equals(command))
        .findFirst();
  }
}
