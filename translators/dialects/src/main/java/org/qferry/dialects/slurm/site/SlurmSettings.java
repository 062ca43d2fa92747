package org.qferry.dialects.slurm.site;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;

/** The values of slurm.conf as they are written, for changes that depend on another setting. */
public final class SlurmSettings {
  private final Map<List<String>, String> values = new HashMap<>();

  public SlurmSettings(Site site) {
    for (Written setting : site.list(Site.AS_WRITTEN)) {
      values.put(key(setting.section(), setting.subject(), setting.name()), setting.value());
    }
  }

  /** Whether slurm.conf has this cluster-wide key. */
  public boolean isSet(String key) {
    return cluster(key).isPresent();
  }

  public boolean usesSlurmdbd() {
    return Stream.of("AccountingStorageType", "DefaultStorageType")
        .flatMap(key -> cluster(key).stream())
        .findFirst()
        .filter(type -> type.endsWith("slurmdbd"))
        .isPresent();
  }

  Optional<String> cluster(String key) {
    return Optional.ofNullable(values.get(key(SlurmSite.CLUSTER, "", key)));
  }

  /** From the partition's own line. */
  Optional<String> partition(String name, String key) {
    return Optional.ofNullable(values.get(key(SlurmSite.PARTITION, name, key)));
  }

  Optional<String> powerAction(String name, String key) {
    return Optional.ofNullable(values.get(key(SlurmSite.POWER_ACTION, name, key)));
  }

  private static List<String> key(String section, String subject, String name) {
    return List.of(
        section,
        subject.equalsIgnoreCase("DEFAULT") ? "DEFAULT" : subject,
        SettingValues.upper(name));
  }
}
