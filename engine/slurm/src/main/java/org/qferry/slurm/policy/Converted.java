package org.qferry.slurm.policy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Dialect;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Release;
import org.qferry.sites.convert.slurm.SlurmWriter;
import org.qferry.slurm.conf.ConfFiles;
import org.qferry.slurm.conf.SiteTable;

/**
 * An old site, and the Slurm that convert makes of it.
 *
 * @param nodes the keys of each in slurm.conf
 * @param inSlurm all of the new files, read back
 * @param queues {@code policy}, read back
 * @param files by name, one char for each byte
 */
public record Converted(
    Site old,
    SlurmPolicy policy,
    Map<String, Map<String, String>> nodes,
    Site inSlurm,
    Site queues,
    Map<String, String> files,
    Ledger ledger) {
  private static final Site NOTHING =
      new Site(Optional.of(Dialect.SLURM), Settings.none(), List.of(), List.of());

  /** For a server that has no old site. */
  public static final Converted NONE = unchanged(NOTHING, new Ledger());

  /** A site that is Slurm's already stays as it is. */
  public static Converted of(SiteReading reading) throws IOException {
    if (!Profiles.has(reading.site(), Trait.LEGACY)) {
      return unchanged(reading.site(), reading.ledger());
    }
    Output out = new Output(reading, Release.OLDEST);
    SlurmWriter.write(out);
    Map<String, String> files = new TreeMap<>();
    out.files().forEach(file -> files.put(file.name(), file.content().raw()));
    ConfFiles conf = ConfFiles.of(requireNonNull(files.get("slurm.conf")));
    SlurmPolicy policy;
    try {
      policy =
          new SlurmPolicy(
              conf.cluster(),
              conf.all(ConfFiles.PARTITION),
              SiteTable.in(files.getOrDefault(SiteTable.FILE, "")));
    } catch (SyntaxException e) {
      throw new IllegalStateException("convert writes a table of constants", e);
    }
    List<SourceFile> sources =
        out.files().stream().map(file -> new SourceFile(file.name(), file.content())).toList();
    return new Converted(
        reading.site().withAQueue(),
        policy,
        conf.all(ConfFiles.NODE),
        SiteReader.of(sources).site(),
        policy.read(),
        files,
        out.ledger());
  }

  public static Converted unchanged(Site site, Ledger ledger) {
    return new Converted(
        site,
        new SlurmPolicy(Map.of(), Map.of(), Optional.empty()),
        Map.of(),
        site,
        site,
        Map.of(),
        ledger);
  }

  /** Under Slurm's names. */
  public Map<Counter, Long> limits() {
    return Counter.limitsOf(inSlurm);
  }

  /** The account that each member of one of the site's own groups is given. */
  public Map<String, String> accounts() {
    Map<String, String> accounts = new TreeMap<>();
    for (Party party : inSlurm.list(Policy.PARTIES)) {
      party.get(Party.OWN_ACCOUNT).ifPresent(account -> accounts.put(party.name(), account));
    }
    return accounts;
  }
}
