package org.qferry.sites.convert.slurm.policy;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.policy.Scope;

/**
 * Something in Slurm's database that has limits: a user, an account or a QOS.
 *
 * @param name or {@link Scope#EACH}
 */
record Holder(Kind kind, String name) {
  /** In the order in which sacctmgr.sh sets them. */
  enum Kind {
    QOS,
    ACCOUNT,
    USER
  }

  /** What holds for all comes before the exceptions to it. */
  static final Comparator<Holder> ORDER =
      Comparator.comparing(Holder::kind)
          .thenComparing(holder -> !holder.isEvery())
          .thenComparing(Holder::name);

  /** A group is an account of its name. */
  static Holder of(Scope.Dimension dimension, String name) {
    Kind kind =
        switch (dimension) {
          case USER -> Kind.USER;
          case QOS -> Kind.QOS;
          default -> Kind.ACCOUNT;
        };
    return new Holder(
        kind, kind == Kind.USER || name.equals(Scope.EACH) ? name : SlurmNames.account(name));
  }

  boolean isEvery() {
    return name.equals(Scope.EACH);
  }

  /** The start of the command that sets its values. */
  List<String> command() {
    String entity = kind.name().toLowerCase(Locale.ROOT);
    return isEvery() ? List.of("every", entity) : List.of("acct", "modify", entity, name, "set");
  }
}
