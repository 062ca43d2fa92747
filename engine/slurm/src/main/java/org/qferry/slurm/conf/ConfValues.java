package org.qferry.slurm.conf;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;

/** What the values of slurm.conf's keys mean, where a file and scontrol spell them differently. */
public final class ConfValues {
  /** The keys of a partition that qferry reads and sets, each with the value that it has unset. */
  public static final Map<String, String> OF_PARTITION =
      pairs(
          """
          Nodes= Default=NO MaxTime=UNLIMITED DefaultTime=NONE MinNodes=0 MaxNodes=UNLIMITED
          MaxCPUsPerNode=UNLIMITED DefMemPerCPU=0 DefMemPerNode=0 MaxMemPerNode=0 PriorityTier=1
          PriorityJobFactor=1 AllowGroups=ALL AllocNodes=ALL QOS= State=UP
          """);

  private static final Map<String, String> ALIASES =
      Map.of("Feature", "Features", "Procs", "CPUs", "AvailableFeatures", "Features");

  private ConfValues() {}

  private static Map<String, String> pairs(String text) {
    Map<String, String> pairs = new LinkedHashMap<>();
    Stream.of(text.strip().split("\\s+"))
        .map(pair -> pair.split("=", -1))
        .forEach(pair -> pairs.put(pair[0], pair[1]));
    return Collections.unmodifiableMap(pairs);
  }

  /** A map for keys, whose case Slurm ignores. */
  public static Map<String, String> keys() {
    return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  }

  /** By its usual name. */
  public static String usualName(String key) {
    return ALIASES.entrySet().stream()
        .filter(alias -> alias.getKey().equalsIgnoreCase(key))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(key);
  }

  /** Whether it is what the key has when nothing sets it. */
  public static boolean isUnset(String key, String value) {
    return value.isEmpty()
        || value.matches("\\(null\\)|N/A")
        || value.equalsIgnoreCase(OF_PARTITION.get(key))
        || (key.matches("(Def|Max).*") && value.matches("(?i)UNLIMITED|INFINITE"))
        || (key.equals("MinNodes") && value.equals("1"))
        || (key.equals("PrivateData") && value.equalsIgnoreCase("none"));
  }

  /**
   * @param nodes those that {@code ALL} stands for
   */
  public static boolean areAlike(String key, String one, String other, Collection<String> nodes) {
    return Set.copyOf(items(key, one, nodes)).equals(Set.copyOf(items(key, other, nodes)));
  }

  /** Each in one spelling. A value that is no list has one, or none if it is unset. */
  public static List<String> items(String key, String value, Collection<String> nodes) {
    if (isUnset(key, value)) {
      return List.of();
    }
    try {
      return switch (key) {
        case "Nodes" ->
            value.equalsIgnoreCase("ALL") ? List.copyOf(nodes) : HostLists.expand(value);
        case "AllocNodes" -> HostLists.expand(value);
        case "MaxTime", "DefaultTime" ->
            SlurmValues.time(value).map(SlurmValues::printTime).stream().toList();
        case "State", "Default" -> List.of(value.toUpperCase(Locale.ROOT));
        case "MinJobAge", "KillWait" -> List.of(value.replace(" sec", ""));
        default -> List.of(value.split(","));
      };
    } catch (SyntaxException notAsExpected) {
      return List.of(value);
    }
  }
}
