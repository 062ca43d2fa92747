package org.qferry.model.site.policy;

import java.util.List;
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
  /** A term in its jobs' priority. */
  public static final Key<Party, Long> PRIORITY = new Key<>("priority");

  public static final Key<Party, String> DEFAULT_QOS = new Key<>("default_qos");
  public static final Key<Party, List<String>> ALLOWED_QOS = new Key<>("allowed_qos");
  public static final Key<Party, String> DEFAULT_ACCOUNT = new Key<>("default_account");
  public static final Key<Party, List<String>> ACCOUNTS = new Key<>("accounts");
}
