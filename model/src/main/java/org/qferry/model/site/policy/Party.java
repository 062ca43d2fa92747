package org.qferry.model.site.policy;

import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/**
 * A user, group, account, quality of service or queue that the policy has something to say about.
 *
 * @param name or {@link Scope#EACH}, for all that are not named
 */
public record Party(Scope.Dimension kind, String name, Origin origin, Settings<Party> settings)
    implements HasSettings<Party> {
  /** What Maui calls the QOS of a job that has none. */
  public static final String NO_QOS = "DEFAULT";

  /** A term in its jobs' priority. */
  public static final Key<Party, Long> PRIORITY = new Key<>("priority");

  public static final Key<Party, String> DEFAULT_QOS = new Key<>("default_qos");
  public static final Key<Party, List<String>> ALLOWED_QOS = new Key<>("allowed_qos");

  /** How its QOS go with those of a job's other parties. If not set, they are added. */
  public static final Key<Party, QosList> QOS_LIST = new Key<>("qos_list");

  /** The account or project of its jobs that name none. */
  public static final Key<Party, String> DEFAULT_ACCOUNT = new Key<>("default_account");

  /** What a user's jobs are charged to, unless theirs is in {@code Policy.CHARGED_ACCOUNTS}. */
  public static final Key<Party, String> OWN_ACCOUNT = new Key<>("own_account");

  /** What a list of QOS does, other than add to those that a job may have. */
  public enum QosList {
    /** The job may have only those that are in every such list. */
    NARROWS,
    /** No other list counts. */
    ONLY
  }

  /** Those that it may use: its list, and its default. */
  public List<String> qualities() {
    return Stream.concat(list(ALLOWED_QOS).stream(), get(DEFAULT_QOS).stream()).distinct().toList();
  }
}
