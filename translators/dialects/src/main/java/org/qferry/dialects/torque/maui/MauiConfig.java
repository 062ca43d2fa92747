package org.qferry.dialects.torque.maui;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.site.KeywordLine;
import org.qferry.grammars.site.Piece;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/** Reads maui.cfg, the files that it includes, and the older fs.cfg. */
public final class MauiConfig {
  static final Origin DEFAULT = new Origin.Default("Maui");

  private static final Pattern OLD_CREDENTIAL =
      Pattern.compile("(?i)(user|group|account|class|qos):(.+)");

  private final SiteFiles files;
  private final SiteDraft draft;
  private final Ledger ledger;
  private final Rules<SettingsDraft<Site>> parameters;
  private final Credentials credentials;
  private final StandingReservations reservations;
  private final NodeConfig nodes;

  public MauiConfig(SiteFiles files, SiteDraft draft) {
    this.files = files;
    this.draft = draft;
    this.ledger = draft.ledger();
    this.parameters = MauiParameters.rules(draft);
    this.credentials = new Credentials(draft);
    this.reservations = new StandingReservations(draft);
    this.nodes = new NodeConfig(draft);
  }

  /**
   * Adds to a draft that already has whatever Torque's files tell.
   *
   * @param changes the lines that managers have given to the live site
   */
  public void read(SourceFile changes) {
    draft.site().set(Policy.WEIGHTS, Weights.WAIT, 1L, DEFAULT);
    draft.site().set(Policy.QOS_BY_LIST, true, DEFAULT);
    draft.policy().quotas().startSet();
    files.unread(FileKind.MAUI).stream()
        .sorted(
            Comparator.comparing(
                file -> !SiteFiles.baseName(file.path()).matches("(maui|moab)\\.cfg")))
        .forEach(file -> files.readOnce(file, this::readFile));
    readFile(changes);
    credentials.finish();
    reservations.finish();
    MauiParameters.finish(draft);
  }

  private void readFile(SourceFile file) {
    for (Line line : Line.of(file, Line.Comments.UNLESS_INCLUDE, " ")) {
      line.parse(KeywordLine::parse, ledger).ifPresent(row -> readLine(line, row));
    }
  }

  private void readLine(Line line, KeywordLine row) {
    String name = SettingValues.upper(row.name().text());
    String index = row.index().orElse("");
    Matcher old = OLD_CREDENTIAL.matcher(row.name().text());
    if (old.matches()) {
      attributes(SettingValues.upper(old.group(1)) + "CFG", old.group(2), line, row)
          .forEach(credentials::add);
    } else if (Credentials.SECTIONS.containsKey(name)) {
      attributes(name, index, line, row).forEach(credentials::add);
    } else if (name.equals("SRCFG")) {
      attributes(name, index, line, row).forEach(reservations::add);
    } else if (name.equals("NODECFG")) {
      attributes(name, index, line, row).forEach(nodes::apply);
    } else if (name.startsWith("SR") && !parameters.knows(name)) {
      reservations.add(
          ledger.enter(
              "SRCFG",
              row.index().orElse("0"),
              name.substring(2),
              row.value().text(),
              line.span()));
    } else {
      Written setting =
          ledger.enter("maui.cfg", index, row.name().text(), row.value().text(), line.span());
      if (name.matches("[#$]?INCLUDE|FSCONFIGFILE")) {
        files.include(setting, this::readFile);
      } else {
        parameters.apply(draft.site(), setting, ledger);
      }
    }
  }

  /** Words after a value continue it, as in {@code DAYS=MON TUE}. */
  private List<Written> attributes(String section, String subject, Line line, KeywordLine row) {
    List<KeywordLine.Item> items = row.items();
    if (subject.isEmpty() || items.isEmpty() || items.get(0).value().isEmpty()) {
      line.reject(line.span(), "expected " + section + "[name] KEY=value", ledger);
      return List.of();
    }
    List<Written> settings = new ArrayList<>();
    int next = 0;
    while (next < items.size()) {
      KeywordLine.Item item = items.get(next++);
      Piece value = item.value().orElseThrow();
      StringJoiner text = new StringJoiner(" ").add(value.text());
      for (; next < items.size() && items.get(next).value().isEmpty(); next++) {
        text.add(items.get(next).name().text());
      }
      String key = item.name().text() + item.index().map(index -> "[" + index + "]").orElse("");
      settings.add(
          ledger.enter(
              section,
              subject,
              key,
              text.toString().strip(),
              line.span(item.name().start(), value.end())));
    }
    return settings;
  }
}
