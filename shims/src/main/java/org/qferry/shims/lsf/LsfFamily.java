package org.qferry.shims.lsf;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;
import org.qferry.scripts.commands.LsfCommands;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.DeclaredCommand;
import org.qferry.shims.call.Family;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.accounting.Bacct;
import org.qferry.shims.lsf.base.Lsclusters;
import org.qferry.shims.lsf.base.Lshosts;
import org.qferry.shims.lsf.base.Lsid;
import org.qferry.shims.lsf.base.Lsinfo;
import org.qferry.shims.lsf.base.Lsload;
import org.qferry.shims.lsf.batch.Bhosts;
import org.qferry.shims.lsf.batch.Bparams;
import org.qferry.shims.lsf.batch.Bqueues;
import org.qferry.shims.lsf.batch.Busers;
import org.qferry.shims.lsf.batch.GroupListing;
import org.qferry.shims.lsf.control.Badmin;
import org.qferry.shims.lsf.control.JobConditions;
import org.qferry.shims.lsf.control.JobControl;
import org.qferry.shims.lsf.control.JobGroups;
import org.qferry.shims.lsf.control.JobMessages;
import org.qferry.shims.lsf.control.JobMoves;
import org.qferry.shims.lsf.control.Lsadmin;
import org.qferry.shims.lsf.list.Bhist;
import org.qferry.shims.lsf.list.Bjobs;
import org.qferry.shims.lsf.list.Bpeek;
import org.qferry.shims.lsf.submit.Bmod;
import org.qferry.shims.lsf.submit.Bsub;
import org.qferry.shims.lsf.submit.Lsrun;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;

/** Openlava's commands, and those of IBM LSF that scripts and tools call. */
public final class LsfFamily implements Family {
  public static final Map<String, DeclaredCommand> BY_NAME =
      DeclaredCommand.all(LsfCommands.ALL, new LsfFamily());

  @Override
  public Body body(String command) {
    return switch (command) {
      case "bsub" -> call -> new Bsub(call).run();
      case "bmod" -> call -> new Bmod(call).run();
      case "bswitch" -> call -> new JobMoves(call).switchQueue();
      case "btop", "bbot" -> call -> new JobMoves(call).reorder(command.equals("btop"));
      case "brequeue" -> call -> new JobMoves(call).requeue();
      case "brun" -> call -> new JobMoves(call).runNow();
      case "bwait" -> call -> new JobConditions(call).await();
      case "bjdep" -> call -> new JobConditions(call).list();
      case "bpost" -> call -> new JobMessages(call).post();
      case "bread" -> call -> new JobMessages(call).read();
      case "bgadd" -> call -> new JobGroups(call).add();
      case "bgmod" -> call -> new JobGroups(call).modify();
      case "bgdel" -> call -> new JobGroups(call).delete();
      case "bjgroup" -> call -> new JobGroups(call).list();
      case "lsrun" -> call -> new Lsrun(call).run();
      case "bjobs" -> call -> new Bjobs(call, new JobSelection(call, call.operands())).run();
      case "bhist" -> call -> new Bhist(call).run();
      case "bpeek" -> call -> new Bpeek(call).run();
      case "bacct" -> call -> new Bacct(call).run();
      case "bkill" -> JobControl::kill;
      case "bstop" -> JobControl::stop;
      case "bresume" -> JobControl::resume;
      case "badmin" -> call -> new Badmin(call).run();
      case "lsadmin" -> Lsadmin::run;
      case "bqueues" -> Bqueues::run;
      case "bhosts" -> call -> new Bhosts(call).run();
      case "busers" -> Busers::run;
      case "bmgroup" -> new GroupListing(Site.HOST_GROUPS, "HostGroup", "HOSTS");
      case "bugroup" -> new GroupListing(Site.USER_GROUPS, "UserGroup", "USERS");
      case "bparams" -> Bparams::run;
      case "lsid" -> Lsid::run;
      case "lsclusters" -> Lsclusters::run;
      case "lshosts" -> Lshosts::run;
      case "lsload" -> Lsload::run;
      case "lsinfo" -> Lsinfo::run;
      default -> throw new IllegalArgumentException("nothing runs " + command);
    };
  }

  @Override
  public Optional<SiteDetail> needsOfSite(ShimCall call) {
    return switch (call.command()) {
      case "bqueues", "busers" -> Optional.of(SiteDetail.WITH_LIMITS);
      case "badmin", "bhosts", "bmgroup", "bugroup", "bparams", "lshosts", "lsclusters" ->
          Optional.of(SiteDetail.WITHOUT_LIMITS);
      default -> Optional.empty();
    };
  }

  @Override
  public boolean answersAlone(ShimCall call) {
    if (call.hasAny("-V", "-h")) {
      call.err().println(call.has("-V") ? Lsf.VERSION : misuse(call, "").text());
    }
    return call.hasAny("-V", "-h");
  }

  @Override
  public Complaint misuse(ShimCall call, String problem) {
    return Lsf.failure(
        (problem.isEmpty() ? "" : problem + "\n") + "Usage: " + call.declaration().usage());
  }

  @Override
  public Complaint badOption(ShimCall call, String option, boolean lacksValue) {
    String words = lacksValue ? ": option requires an argument -- " : ": illegal option -- ";
    return Lsf.failure(call.command() + words + option.substring(1));
  }

  /** {@code 12[3]} is {@code 12_3}, and {@code 12[1-3]} is {@code 12_[1-3]}. */
  @Override
  public Stream<String> slurmIds(ShimCall call, String operand) {
    return Stream.of(operand.strip())
        .filter(id -> !id.equals("0"))
        .map(id -> id.replaceFirst("\\[([0-9]+)]$", "_$1").replace("[", "_["));
  }

  @Override
  public List<String> slurmValue(ShimCall call, String name) throws Complaint {
    return switch (name) {
      case "partition" -> partitions(call.value("-q").stream());
      case "queues" -> partitions(call.operands().stream());
      case "destination" -> partitions(call.operands().stream().limit(1));
      case "otherQueues" -> partitions(call.operands().stream().skip(1));
      case "user" -> butAll(call.value("-u").stream());
      case "owner" -> butAll(Stream.of(call.value("-u").orElse(call.caller().user())));
      case "users" -> butAll(call.operands().stream());
      case "hosts" -> LsfSiteView.of(call).hosts(call.operands());
      case "waitingIds" -> changed(call, Job::isWaiting);
      case "runningIds" -> changed(call, Job::isRunning);
      default -> Family.super.slurmValue(call, name);
    };
  }

  private static List<String> partitions(Stream<String> queues) {
    return queues.map(SlurmNames::partition).toList();
  }

  private static List<String> butAll(Stream<String> users) {
    return users.filter(user -> !user.equals("all")).toList();
  }

  /** One list, or none. Slurm has one word for a waiting job, and another for a running one. */
  private static List<String> changed(ShimCall call, Predicate<Job> inState) throws Complaint {
    JobSelection choice = new JobSelection(call, call.operands());
    StringJoiner ids = new StringJoiner(",");
    for (String id : choice.idsToChange(job -> !job.isFinished())) {
      choice.named(id).stream()
          .filter(inState)
          .forEach(job -> ids.add(SlurmValues.printId(job.id())));
    }
    return ids.length() == 0 ? List.of() : List.of(ids.toString());
  }
}
