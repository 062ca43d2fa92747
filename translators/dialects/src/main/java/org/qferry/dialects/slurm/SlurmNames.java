package org.qferry.dialects.slurm;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.model.Bytes;
import org.qferry.model.site.Site;

/**
 * What the converted site calls things. Each name depends on nothing but the old one, so that
 * scripts translated on another day, or with no site at hand, agree with it.
 *
 * <p>A byte that Slurm would take for syntax becomes {@code _} and two hexadecimal digits.
 */
public final class SlurmNames {
  /** The QOS of a converted site under which a job may have no time limit. */
  public static final String NO_WALLTIME_QOS = "no_walltime";

  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]*");
  private static final Set<String> GPU_RESOURCES = Set.of("gpu", "gpus", "ngpus", "ngpus_physical");

  private SlurmNames() {}

  /** To Slurm, a partition called "default" is the defaults for the others. */
  public static String partition(String queue) {
    return escaped(queue) + (queue.equalsIgnoreCase("default") ? "_queue" : "");
  }

  /** For a property, a boolean resource, an arch, or a host's type or model. */
  public static String feature(String name) {
    return escaped(name);
  }

  public static String node(String host) {
    return escaped(host)
        + (host.equalsIgnoreCase("default") || host.equalsIgnoreCase("all") ? "_node" : "");
  }

  /** For a resource in {@link Site#COUNTED}. */
  public static String licence(String resource) {
    return escaped(resource);
  }

  /** For a resource in {@link Node#COUNTED}. One that counts GPUs becomes Slurm's own. */
  public static String gres(String resource) {
    return GPU_RESOURCES.contains(resource.toLowerCase(Locale.ROOT)) ? "gpu" : escaped(resource);
  }

  /** For an account or a QOS, which Slurm's database keeps in lower case. */
  public static String account(String name) {
    return escaped(name).toLowerCase(Locale.ROOT);
  }

  public static String reservation(String name) {
    return escaped(name);
  }

  public static String cluster(Site site) {
    return account(site.get(Site.CLUSTER_NAME).orElse("cluster")).replace('.', '_');
  }

  /** As {@code hostname -s} gives it, which is what slurmctld compares. */
  public static String controller(Site site) {
    return node(site.get(Site.SERVER_NAME).orElse("localhost").split("\\.", -1)[0]);
  }

  /** Whether a name can stand in any of Slurm's files and commands as it is. */
  public static boolean isPlain(String name) {
    return PLAIN.matcher(name).matches();
  }

  private static String escaped(String name) {
    if (isPlain(name)) {
      return name;
    }
    StringBuilder safe = new StringBuilder(name.isEmpty() ? "_" : "");
    for (char c : Bytes.of(name).raw().toCharArray()) {
      safe.append(
          isPlain((safe.isEmpty() ? "" : "x") + c)
              ? String.valueOf(c)
              : "_" + HexFormat.of().toHexDigits((byte) c));
    }
    return safe.toString();
  }
}
