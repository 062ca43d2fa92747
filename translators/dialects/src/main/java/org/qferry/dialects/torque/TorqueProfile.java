package org.qferry.dialects.torque;

import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.dialects.profile.KillSequence;
import org.qferry.dialects.profile.Profile;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.torque.script.QsubReader;
import org.qferry.dialects.torque.site.TorqueSite;
import org.qferry.model.Dialect;

/** What shared code knows of this dialect. */
public final class TorqueProfile {
  public static final Profile PROFILE =
      new Profile(
          Dialect.PBS,
          new Profile.Names(
              "PBS",
              "Torque/Maui",
              "qsub",
              "-lprocs=",
              Pattern.compile("PBS_[A-Z0-9_]*|NCPUS"),
              "pbsnodes -a",
              "the output of qmgr -c 'print server'"),
          QsubReader::new,
          TorqueSite::read,
          delay -> KillSequence.terminating(delay.orElse(Duration.ofSeconds(2))),
          Set.of(
              Trait.LEGACY,
              Trait.PRINTS_BARE_ID,
              Trait.ADDS_TO_EXPORTS,
              Trait.RUNS_LOGIN_SHELL,
              Trait.SETS_PBS_O_VARIABLES,
              Trait.SPOOLS_OUTPUT,
              Trait.TASKS_PER_NODE_IS_CEILING,
              Trait.HOOKS_TAKE_ARGUMENTS,
              Trait.BOUNDS_EACH_MEMORY_APART,
              Trait.MULTIPLIES_WEIGHTS,
              Trait.LOGS_NUMBER_SLOTS));

  private TorqueProfile() {}
}
