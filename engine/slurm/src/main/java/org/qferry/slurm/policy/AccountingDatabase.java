package org.qferry.slurm.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.sites.convert.slurm.policy.QuotaPlacement;
import org.qferry.slurm.command.SlurmFields;

/**
 * The limits that slurmdbd holds, as sacctmgr lists them.
 *
 * @param associations those of this cluster that are for every partition
 */
public record AccountingDatabase(List<Row> qualities, List<Row> associations) {
  public static final AccountingDatabase EMPTY = new AccountingDatabase(List.of(), List.of());

  /** A QOS or an association. */
  public record Row(Map<String, String> fields) {
    public String get(String field) {
      return fields.getOrDefault(field, "");
    }

    /** Absent if it has no such limit. */
    public Optional<Long> limit(Column column) {
      String text = get(column.name());
      if (column.resource().isEmpty()) {
        return Optional.of(text).filter(it -> it.matches("[0-9]{1,18}")).map(Long::valueOf);
      }
      return Optional.ofNullable(
              SlurmFields.pairs(text, ",").get(column.resource().replace("=", "")))
          .flatMap(
              amount ->
                  SlurmFields.size(amount)
                      .map(
                          size ->
                              column.resource().equals("mem=") || amount.matches("[0-9]+")
                                  ? size.megabytes()
                                  : size.bytes()))
          .map(amount -> amount * column.unit());
    }

    /** As sacctmgr selects it. */
    public List<String> selector() {
      if (fields.containsKey("Name")) {
        return List.of("qos", "where", "name=" + get("Name"));
      }
      String cluster = "cluster=" + get("Cluster");
      return get("User").isEmpty()
          ? List.of("account", "where", "name=" + get("Account"), cluster)
          : List.of("user", "where", "name=" + get("User"), "account=" + get("Account"), cluster);
    }
  }

  /**
   * One kind of limit.
   *
   * @param name in sacctmgr
   * @param resource such as {@code cpu=}, if the column has several
   * @param each whose jobs it counts apart; absent if it counts all together
   */
  public record Column(
      String name, String resource, Quota.Measure measure, Optional<Scope.Dimension> each) {
    private long unit() {
      return measure == Quota.Measure.CPU_SECONDS ? 60 : 1;
    }

    /** For sacctmgr. With no limit, it takes the old one away. */
    public String assignment(Optional<Long> most) {
      return name + "=" + resource + most.map(amount -> amount / unit()).orElse(-1L);
    }
  }

  /** Slurm 22.05 limits the minutes of all of a holder's jobs, but not those of each user. */
  private static Stream<Column> columns(String suffix, Optional<Scope.Dimension> each) {
    return QuotaPlacement.KEYS.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .filter(keys -> each.isEmpty() || keys.getKey() != Quota.Measure.CPU_SECONDS)
        .map(
            keys ->
                new Column(
                    each.isEmpty() ? keys.getValue().together() : keys.getValue().each() + suffix,
                    keys.getValue().resource(),
                    keys.getKey(),
                    each));
  }

  public static final List<Column> OF_QOS =
      Stream.of(
              columns("", Optional.empty()),
              columns("PerUser", Optional.of(Scope.Dimension.USER)),
              columns("PerAccount", Optional.of(Scope.Dimension.GROUP)))
          .flatMap(some -> some)
          .toList();

  /** An association's MaxTRES is for each job by itself. */
  public static final List<Column> OF_ASSOCIATION =
      Stream.concat(
              columns("", Optional.empty()),
              columns("", Optional.of(Scope.Dimension.USER))
                  .filter(column -> column.resource().isEmpty()))
          .toList();

  public static final Column CPUS_OF_EACH_JOB =
      new Column("MaxTRESPerJob", "cpu=", Quota.Measure.CPUS, Optional.empty());

  public Optional<Row> qos(String name) {
    return qualities.stream().filter(row -> row.get("Name").equals(name)).findAny();
  }

  /**
   * @param user empty for the account's own
   */
  public Optional<Row> association(String account, String user) {
    return associations.stream()
        .filter(row -> row.get("Account").equals(account) && row.get("User").equals(user))
        .findAny();
  }
}
