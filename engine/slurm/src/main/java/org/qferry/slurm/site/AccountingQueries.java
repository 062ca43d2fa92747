package org.qferry.slurm.site;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.policy.AccountingDatabase;
import org.qferry.slurm.policy.SlurmUser;

/** Reads the users and the limits of Slurm's database. */
public final class AccountingQueries {
  private static final Pattern USER =
      Pattern.compile("UserName=(\\S+?)\\(\\d+\\) DefAccount=(\\S*) .*AdminLevel=(\\w+)");

  private AccountingQueries() {}

  /** From slurmctld, which goes by them while slurmdbd is down too. Absent with no slurmdbd. */
  public static Optional<Map<String, SlurmUser>> users(Slurm slurm, Config config)
      throws IOException {
    if (!config.hasAccounting()) {
      return Optional.empty();
    }
    Map<String, SlurmUser> users = new TreeMap<>();
    for (Matcher user =
            USER.matcher(slurm.ask("scontrol", "--oneliner", "show", "assoc_mgr", "flags=users"));
        user.find(); ) {
      users.put(user.group(1), new SlurmUser(user.group(2), user.group(3)));
    }
    return Optional.of(users);
  }

  /**
   * From slurmdbd: slurmctld tells a QOS's limits on each user only while they have jobs.
   *
   * @param limit how long to wait for each answer
   */
  public static AccountingDatabase limits(Slurm slurm, Config config, Duration limit)
      throws IOException {
    if (!config.enforcesLimits()) {
      return AccountingDatabase.EMPTY;
    }
    List<AccountingDatabase.Row> qualities =
        rows(slurm, limit, List.of("qos"), "Name", AccountingDatabase.OF_QOS);
    List<AccountingDatabase.Row> associations =
        rows(
            slurm,
            limit,
            List.of("association", "cluster=" + config.clusterName()),
            "Cluster,Account,User,Partition,MaxWall," + AccountingDatabase.CPUS_OF_EACH_JOB.name(),
            AccountingDatabase.OF_ASSOCIATION);
    return new AccountingDatabase(
        qualities, associations.stream().filter(row -> row.get("Partition").isEmpty()).toList());
  }

  private static List<AccountingDatabase.Row> rows(
      Slurm slurm,
      Duration limit,
      List<String> what,
      String keys,
      List<AccountingDatabase.Column> columns)
      throws IOException {
    List<String> fields =
        Stream.concat(
                Stream.of(keys.split(",")), columns.stream().map(AccountingDatabase.Column::name))
            .distinct()
            .toList();
    List<String> words = new ArrayList<>(List.of("sacctmgr", "--noheader", "--parsable2", "show"));
    words.addAll(what);
    words.add("format=" + String.join(",", fields));
    Answer answer = slurm.askOnce(words, limit);
    if (!answer.succeeded()) {
      throw new IOException(answer.cause());
    }
    List<AccountingDatabase.Row> rows = new ArrayList<>();
    for (String line : answer.text().lines().toList()) {
      String[] cells = line.split("\\|", -1);
      if (cells.length != fields.size()) {
        throw Table.unreadable(line);
      }
      Map<String, String> row = new HashMap<>();
      IntStream.range(0, cells.length)
          .filter(at -> !cells[at].isBlank())
          .forEach(at -> row.put(fields.get(at), cells[at].strip()));
      rows.add(new AccountingDatabase.Row(row));
    }
    return rows;
  }
}
