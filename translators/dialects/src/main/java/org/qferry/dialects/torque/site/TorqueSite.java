package org.qferry.dialects.torque.site;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.inventory.Inventory;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.torque.maui.MauiConfig;
import org.qferry.grammars.site.KeywordLine;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Reads a Torque site, and the Maui that schedules it. */
public final class TorqueSite {
  /** What findings call the commands that managers have given to the live site. */
  public static final String LIVE_COMMANDS = "(qmgr)";

  static final Origin DEFAULT = new Origin.Default("Torque");

  private static final Rules<SettingsDraft<Site>> CLIENT_SETTINGS =
      new Rules<SettingsDraft<Site>>("torque.cfg")
          .dropped(
              "SUBMITFILTER",
              "a submit filter is a program, and cannot be converted",
              "Put its checks into job_submit.lua.")
          .notApplicable(
              "a setting of Torque's client commands",
              """
              CLIENTRETRY DEFAULTCKPT FAULT_TOLERANT_BY_DEFAULT HOST_NAME_SUFFIX QSUBHOST QSUBSENDUID
              QSUBSLEEP RERUNNABLEBYDEFAULT SERVERHOST TRQ_IFNAME VALIDATE* XAUTHPATH ALLOWCOMMANDLINEONLY
              INTERACTIVE_PORT_RANGE
              """);

  private TorqueSite() {}

  public static void read(SiteFiles files, List<String> commands, SiteDraft draft) {
    setOwnBehaviour(draft.site());
    boolean hasMaui = !files.unread(FileKind.MAUI).isEmpty();
    ServerState server = new ServerState(draft.ledger());
    // From the oldest kind of record to the freshest, since the last word counts.
    files.take(FileKind.SERVER_XML).forEach(file -> ServerXml.read(file, server));
    files.take(FileKind.TORQUE_NODES).forEach(file -> Listings.readNodesFile(file, server));
    files.take(FileKind.QMGR).forEach(file -> new QmgrScript(server).read(file));
    files.take(FileKind.PBSNODES_XML).forEach(file -> ServerXml.read(file, server));
    files.take(FileKind.ATTRIBUTE_LISTING).forEach(file -> Listings.readAttributes(file, server));
    new QmgrScript(server).read(SourceFile.of(LIVE_COMMANDS, String.join("\n", commands)));

    server.nodes().forEach(node -> NodeAttributes.apply(node, draft));
    Inventory.read(files, draft);
    MomConfigs.read(files.take(FileKind.MOM_CONFIG), draft);
    draft.nodes().forEach(node -> node.offer(Node.CPUS, 1, DEFAULT));
    files.take(FileKind.SERVER_NAME).forEach(file -> readServerName(file, draft));
    ServerAttributes attributes = new ServerAttributes(draft);
    attributes.apply(server.itself());
    MauiConfig maui = new MauiConfig(files, draft);
    QueueAttributes queues = new QueueAttributes(draft, server.itself(), hasMaui);
    server.queues().forEach(queues::apply);
    if (hasMaui) {
      maui.read(
          SourceFile.of(
              "(changeparam)",
              commands.stream()
                  .filter(line -> line.startsWith(SiteChange.Commands.FOR_SCHEDULER))
                  .map(line -> line.substring(SiteChange.Commands.FOR_SCHEDULER.length()))
                  .collect(joining("\n"))));
    }
    queues.confineToFeatures();
    queues.limitRoutedJobs();
    attributes.applyToQueues();
    files.take(FileKind.TORQUE_CFG).forEach(file -> readClientSettings(file, draft));
    files.take(FileKind.TORQUE_HOOK).forEach(file -> readHook(file, draft));

    Map<String, List<Written>> inForce = server.inForce();
    inForce.put(
        "torque.cfg",
        draft.ledger().settings().stream()
            .filter(setting -> setting.section().equals("torque.cfg"))
            .toList());
    draft.site().set(Site.IN_FORCE, Map.copyOf(inForce), DEFAULT);
  }

  private static void setOwnBehaviour(SettingsDraft<Site> site) {
    site.set(Site.ROOT_MAY_NOT_SUBMIT, true, DEFAULT);
    site.set(Site.HIDE_OTHERS_JOBS, true, DEFAULT);
    site.set(Site.FIRST_JOB_NUMBER, 0L, DEFAULT);
    site.set(Placing.MEMORY_IS_CONSUMED, true, DEFAULT);
    site.set(Placing.NODE_CHOICE, Placing.NodeChoice.SMALLEST_FIRST, DEFAULT);
    site.set(Placing.PASSING, Placing.Passing.BACKFILL, DEFAULT);
    site.set(Placing.BACKFILL_DEPTH, 1, DEFAULT);
    site.set(Placing.NODE_COUNT_WITHIN_HOSTS, true, DEFAULT);
    site.set(Placing.FIT_IS_SITE_WIDE, true, DEFAULT);
    site.set(Placing.ROUTES_ADD_SITE_DEFAULTS, true, DEFAULT);
    site.set(Placing.BOUNDS_ONLY_STATED_NODES, true, DEFAULT);
    site.set(
        Placing.UNFIT_WAITS,
        List.of(
            Need.MEMORY,
            Need.USABLE_MEMORY,
            Need.ARCH,
            Need.DISK,
            Need.NODE_RESOURCE,
            Need.LICENCES),
        DEFAULT);
  }

  /** A pair of servers is listed with a comma, and a port may follow a colon. */
  private static void readServerName(SourceFile file, SiteDraft draft) {
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED)) {
      Written name =
          draft.ledger().enter("server_name", "", "server_name", line.text(), line.span());
      draft.site().offer(Site.SERVER_NAME, name.value().split("[,:\\s]", -1)[0], name.place());
    }
  }

  private static void readClientSettings(SourceFile file, SiteDraft draft) {
    Ledger ledger = draft.ledger();
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED)) {
      line.parse(KeywordLine::parse, ledger)
          .map(
              row ->
                  ledger.enter(
                      "torque.cfg", "", row.name().text(), row.value().text(), line.span()))
          .ifPresent(setting -> CLIENT_SETTINGS.apply(draft.site(), setting, ledger));
    }
  }

  private static void readHook(SourceFile file, SiteDraft draft) {
    String name = SiteFiles.baseName(file.path());
    Span top = file.top();
    draft.ledger().enter("mom", "", name, "", top);
    switch (name) {
      case "prologue" -> draft.site().offer(Site.PROLOG, file.path(), top);
      case "epilogue" -> draft.site().offer(Site.EPILOG, file.path(), top);
      default ->
          draft
              .ledger()
              .rule(
                  top,
                  Verdict.dropped(
                      "only the main prologue and epilogue are carried over",
                      "Slurm's Prolog and Epilog run on every node, and TaskProlog and TaskEpilog as the user: call it from one of those."));
    }
  }
}
