package org.qferry.migration.rehearse;

import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.history.History;
import org.qferry.migration.history.LoggedJob;
import org.qferry.migration.history.LoggedRequests;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.replay.Arrival;

/** A history's jobs, as their owners would submit them to either site. */
public final class Workload {
  private static final Origin LOG = new Origin.Default("the log");
  private static final int REQUESTS_REMEMBERED = 20_000;

  /** These have no bearing on when a job runs, and every job's request is copied several times. */
  private static final Set<Key<JobRequest, ?>> IRRELEVANT =
      Set.of(
          Labels.MAIL_ON,
          Launch.EXPORT,
          Launch.STDOUT,
          Launch.STDERR,
          Launch.START_DIRECTORY,
          Timing.CANCEL_IF_UNMEETABLE,
          Timing.OWN_ELEMENT_NUMBERS);

  private final List<LoggedJob> jobs;
  private final Site old;
  private final LoggedRequests submissions;
  private final Map<Kind, Sent> kinds = new HashMap<>();
  private final Map<LoggedJob.Ask, LoggedRequests.Read> requests = new HashMap<>();
  private final List<Sent> sent = new ArrayList<>();
  private final Map<String, Long> doubts = new ConcurrentSkipListMap<>();

  private record Kind(LoggedJob.Owner owner, LoggedJob.Ask ask) {}

  private record Sent(LoggedRequests.Read read, Submitter submitter) {}

  private record Variant(LoggedJob.Owner owner, LoggedJob.Ask ask, long timeLimit) {}

  public Workload(History history, Site old) {
    this.jobs = history.jobs();
    this.old = old;
    submissions = new LoggedRequests(old);
    for (LoggedJob job : jobs) {
      Sent like = kinds.computeIfAbsent(new Kind(job.owner(), job.ask()), kind -> sent(job));
      count(like.read());
      sent.add(like);
    }
  }

  /**
   * What was assumed or left out of requests, and for how many jobs. Complete once Slurm's arrivals
   * have been fetched.
   */
  Map<String, Long> doubts() {
    return doubts;
  }

  private void count(LoggedRequests.Read read) {
    read.doubts().forEach(doubt -> doubts.merge(doubt, 1L, Long::sum));
  }

  private Sent sent(LoggedJob job) {
    return new Sent(
        requests.computeIfAbsent(job.ask(), ask -> requests(ask, job.cpus())), submitter(job));
  }

  private LoggedRequests.Read requests(LoggedJob.Ask ask, int cpus) {
    // A trace only numbers its queues.
    boolean unknown = ask.queue().matches("queue[0-9]+") && old.queue(ask.queue()).isEmpty();
    return unknown
        ? light(submissions.of(new LoggedJob.Ask(ask.dialect(), "", ask.options()), cpus))
            .doubting(
                "the site has no queue called "
                    + ask.queue()
                    + ", so the job goes to the default one")
        : light(submissions.of(ask, cpus));
  }

  private static LoggedRequests.Read light(LoggedRequests.Read read) {
    JobRequest request = read.request();
    Settings<JobRequest> settings = request.settings();
    for (Key<JobRequest, ?> key : IRRELEVANT) {
      settings = settings.without(key);
    }
    Map<String, String> attributes = new LinkedHashMap<>(request.attributes());
    attributes.keySet().removeIf(name -> !name.startsWith("Resource_List."));
    return new LoggedRequests.Read(
        new JobRequest(request.dialect(), settings, attributes), read.doubts());
  }

  /**
   * A log has one group at most. But the old queue let the job in, so its owner is taken to be in
   * one of that queue's groups too, and to have come from one of its hosts.
   */
  private Submitter submitter(LoggedJob job) {
    LoggedJob.Owner owner = job.owner();
    Optional<Queue> queue = old.queue(job.ask().queue());
    String group = owner.group().isEmpty() ? owner.user() : owner.group();
    List<String> groups = new ArrayList<>(List.of(group));
    queue
        .filter(
            it ->
                !it.list(Queue.GROUPS).contains(group)
                    && !(it.is(Queue.USERS_OR_GROUPS)
                        && it.list(Queue.USERS).contains(owner.user())))
        .flatMap(it -> it.list(Queue.GROUPS).stream().findFirst())
        .ifPresent(groups::add);
    String host =
        owner.host().isEmpty()
            ? queue.flatMap(it -> it.list(Queue.SUBMIT_HOSTS).stream().findFirst()).orElse("")
            : owner.host();
    return new Submitter(
        new Account(owner.user(), 1, group, 1, groups, "/", "/bin/sh"),
        host,
        Bytes.EMPTY,
        new Umask(0));
  }

  /** As the old commands submit them. For one thread; each is made when it is fetched. */
  public List<Arrival> arrivals(RehearsedSite to) {
    Map<Variant, LoggedRequests.Read> made = new HashMap<>();
    IdentityHashMap<Submitter, Submitter> enrolled = new IdentityHashMap<>();
    boolean translates = to.isSlurm();
    SlurmRequests slurm = new SlurmRequests(old);
    return new AbstractList<>() {
      @Override
      public int size() {
        return jobs.size();
      }

      @Override
      public Arrival get(int place) {
        LoggedJob job = jobs.get(place);
        Sent like = sent.get(place);
        if (made.size() > REQUESTS_REMEMBERED) {
          made.clear();
        }
        LoggedRequests.Read read =
            made.computeIfAbsent(
                new Variant(job.owner(), job.ask(), job.timeLimit()),
                variant ->
                    translates
                        ? light(slurm.of(request(like, job), like.submitter()))
                        : new LoggedRequests.Read(request(like, job), List.of()));
        count(read);
        return new Arrival(
            job.eligible(),
            read.request(),
            translates
                ? enrolled.computeIfAbsent(like.submitter(), Workload::enrolled)
                : like.submitter(),
            job.ran() ? OptionalLong.of(job.length()) : OptionalLong.empty(),
            job.timeLimit());
      }
    };
  }

  private static JobRequest request(Sent like, LoggedJob job) {
    JobRequest bare = like.read().request();
    String account = job.owner().account();
    JobRequest charged =
        account.isEmpty()
            ? bare
            : bare.with(Labels.ACCOUNT, account, new Origin.CommandLine(account));
    return job.timeLimit() == 0
        ? charged
        : charged.with(Limits.WALLTIME, Duration.ofSeconds(job.timeLimit()), LOG);
  }

  /** In Slurm's database a user's account is called after their group, in lower case. */
  private static Submitter enrolled(Submitter submitter) {
    Account unix = submitter.account();
    Account account =
        new Account(
            unix.user(),
            unix.uid(),
            SlurmNames.account(unix.group()),
            unix.gid(),
            unix.groups(),
            unix.home(),
            unix.shell());
    return new Submitter(
        account, submitter.host().split("\\.", -1)[0], submitter.directory(), submitter.umask());
  }
}
