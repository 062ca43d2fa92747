package org.qferry.dialects.site.files;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.script.ScriptText;
import org.qferry.model.Dialect;
import org.qferry.model.source.SourceFile;

/**
 * The kinds of file that describe a site. A command's output is known by its content, because
 * admins save it under any name; a daemon's own file by its name, or failing that its content.
 */
public enum FileKind {
  PBSNODES_XML(Dialect.PBS, "", "\\A\\s*(<\\?xml[^>]*>\\s*)?<Data>\\s*<Node>"),
  SERVER_XML(Dialect.PBS, "serverdb", "\\A\\s*(<\\?xml[^>]*>\\s*)?<(server_db|queue)>"),
  ATTRIBUTE_LISTING(Dialect.PBS, "", "^\\h+(ntype|np|queue_type|server_state) = "),
  QMGR(
      Dialect.PBS,
      "",
      "(?i)^\\h*(Qmgr:\\h*|(sudo\\h+)?\\S*qmgr\\h+-c\\h*[\"'])?(c|create|s|set)\\h+(q|queue|s|server|n|node)\\h+\\S"),
  TORQUE_NODES(
      Dialect.PBS, "(.*[-_.])?nodes(\\.txt)?", "^[\\w.:\\[\\]-]+\\h+(\\S+\\h+){0,20}np=\\d"),
  MOM_CONFIG(
      Dialect.PBS,
      "",
      "^\\h*(\\$(pbsserver|usecp|logevent|clienthost|max_physical_memory)|arch)\\h+[^\\s=]"),
  SERVER_NAME(Dialect.PBS, "server_name", ""),
  TORQUE_CFG(Dialect.PBS, "torque\\.cfg", ""),
  TORQUE_HOOK(Dialect.PBS, "(pro|epi)logue(\\.(user|parallel|precancel))*", ""),
  MAUI(
      Dialect.PBS,
      "(maui|moab)(-private)?\\.cfg|fs\\.cfg",
      "^\\h*(SERVERHOST\\h|(RM|USER|GROUP|ACCOUNT|CLASS|QOS|NODE|SR)CFG\\[)"),
  LSF_CONF(Dialect.LSF, "lsf\\.conf", ""),
  LSF_SECTIONS(
      Dialect.LSF,
      "lsb\\.(queues|hosts|users|params|resources|applications|modules|serviceclasses)|lsf\\.shared|lsf\\.cluster(\\.[^.]+)?",
      "(?i)^\\h*Begin\\h+(Queue|Host|Parameters|User|UserGroup|HostGroup|Limit|Cluster)\\h*(#|$)"),
  LSHOSTS(Dialect.LSF, "", "^(HOST_NAME\\h+type\\h+model\\h|HOST_NAME:\\h+\\S+\\s+type\\h)"),
  GRES_CONF(Dialect.SLURM, "gres\\.conf(\\.\\d+)?", ""),
  SLURM_CONF(
      Dialect.SLURM, "slurm\\.conf", "(?i)^\\h*(SlurmctldHost|ControlMachine|PartitionName)\\h*="),
  JOB_SUBMIT(Dialect.SLURM, "job_submit\\.lua", ""),
  ACCOUNTS_SCRIPT(Dialect.SLURM, "sacctmgr\\.sh", ""),
  RESERVATIONS_SCRIPT(Dialect.SLURM, "scontrol\\.sh", ""),
  /** Read by Slurm beside slurm.conf, and of no concern to the model. */
  SLURM_COMPANION(
      Dialect.SLURM,
      "(accounting|topology|cgroup|plugstack|acct_gather|job_container|burst_buffer|mpi|oci|helpers)\\.conf|accounting\\.conf\\.(for_.+|reset)",
      ""),
  SLURMD_REPORT(
      null,
      "",
      "^(\\S+: )?(ClusterName=\\S+ )?NodeName=\\S+ CPUs=\\d+ .*ThreadsPerCore=\\d+ RealMemory=\\d+"),
  ROCKS_HOSTS(null, "", "^HOST\\h+MEMBERSHIP\\h+CPUS\\h"),
  /** What {@code qferry convert} said of an earlier site, or wrote to install it. */
  REPORT(
      null,
      "report\\.(html|json)|install-slurm\\.sh",
      "\\A# .* " + Pattern.quote(FileKind.INSTALLED) + "$");

  /** Ends the first line of a file that is no part of a site's policy. */
  public static final String INSTALLED = "Written by qferry convert, for install-slurm.sh.";

  /** Enough to get past the comments at the top of any real file. */
  private static final int LOOKED_AT = 64 * 1024;

  /** Weaker evidence than the rest, since slurmd -C prints such lines too. */
  private static final Pattern NODE_LINE = Pattern.compile("(?im)^\\h*NodeName=");

  /** An admin's notes quote commands and settings that are not in force. */
  private static final Pattern NOTES =
      Pattern.compile("(?i)(readme|notes|install|changelog)(\\..*)?|.*\\.(md|rst)");

  private final @Nullable Dialect dialect;

  @SuppressWarnings("ImmutableEnumChecker") // an Optional of an immutable Pattern
  private final Optional<Pattern> name;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Optional<Pattern> content;

  FileKind(@Nullable Dialect dialect, String name, String content) {
    this.dialect = dialect;
    this.name = pattern(name, Pattern.CASE_INSENSITIVE);
    this.content = pattern(content, Pattern.MULTILINE);
  }

  /** Absent for a kind that a site of any system may have. */
  public Optional<Dialect> dialect() {
    return Optional.ofNullable(dialect);
  }

  public static Optional<FileKind> of(SourceFile file) {
    if (NOTES.matcher(SiteFiles.baseName(file.path())).matches() || ScriptText.isUtf16(file)) {
      return Optional.empty();
    }
    String raw = file.raw();
    String head = raw.substring(file.contentStart(), Math.min(raw.length(), LOOKED_AT));
    // A file called "nodes" may as well hold what pbsnodes or lshosts printed.
    return byName(SiteFiles.baseName(file.path()))
        .filter(kind -> kind != TORQUE_NODES)
        .or(() -> byContent(head))
        .or(() -> byName(SiteFiles.baseName(file.path())))
        .or(
            () ->
                Optional.of(SLURM_CONF)
                    .filter(kind -> NODE_LINE.matcher(head).find() && !head.startsWith("#!")))
        .or(() -> Optional.of(MOM_CONFIG).filter(kind -> file.path().endsWith("mom_priv/config")));
  }

  private static Optional<FileKind> byName(String fileName) {
    return Stream.of(values())
        .filter(kind -> kind.name.filter(name -> name.matcher(fileName).matches()).isPresent())
        .findFirst();
  }

  private static Optional<FileKind> byContent(String head) {
    if (head.indexOf('\0') >= 0) {
      return Optional.empty();
    }
    return Stream.of(values())
        .filter(kind -> kind == QMGR || !head.startsWith("#!"))
        .filter(kind -> kind.content.filter(content -> content.matcher(head).find()).isPresent())
        .findFirst();
  }

  private static Optional<Pattern> pattern(String expression, int flags) {
    return Optional.of(expression).filter(e -> !e.isEmpty()).map(e -> Pattern.compile(e, flags));
  }
}
