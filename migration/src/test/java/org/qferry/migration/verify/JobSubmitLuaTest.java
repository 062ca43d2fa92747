package org.qferry.migration.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.Dialect;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;
import org.qferry.model.user.Account;
import org.qferry.sites.convert.Conversion;
import org.qferry.sites.convert.output.NewFile;
import party.iroiro.luajava.Lua;
import party.iroiro.luajava.lua54.Lua54;

/** Holds the job_submit.lua that convert writes against the admission of the old site's model. */
class JobSubmitLuaTest {
  private static final List<String> USERS = List.of("ann", "bob", "cy");
  private static final List<String> QUEUES = List.of("feed", "a", "b", "c");
  private static final int JOBS = 150;

  /** As much of slurmctld as a submit filter sees. */
  private static final String SLURM =
      """
      slurm = {
        SUCCESS = 0, ERROR = -1, NO_VAL = 0xfffffffe, NO_VAL16 = 0xfffe, INFINITE = 0xffffffff,
        JOB_SHARED_NONE = 0, ESLURM_ACCESS_DENIED = 2002, ESLURM_INVALID_NODE_COUNT = 2006,
        ESLURM_INVALID_TIME_LIMIT = 2051, jobs = {}, reservations = {},
        log_user = function() end, log_info = function() end, log_error = function() end,
      }
      partitions = {}
      function submit(job)
        for _, key in ipairs({ "time_limit", "min_nodes", "max_nodes", "num_tasks", "min_cpus" }) do
          job[key] = job[key] or slurm.NO_VAL
        end
        for _, key in ipairs({ "ntasks_per_node", "cpus_per_task", "shared", "requeue" }) do
          job[key] = job[key] or slurm.NO_VAL16
        end
        job.user_id, job.group_id, job.script, job.environment = 1000, 1000, "true", {}
        if slurm_job_submit(job, partitions, job.user_id) ~= slurm.SUCCESS then return "refused" end
        return job.partition
      end
      """;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theFilterSendsJobsWhereTheOldSiteDid(int seed) {
    Random random = new Random(seed);
    SiteReading reading = site(random);
    List<NewFile> files = Conversion.of(reading).files();
    Site slurm =
        SiteReader.of(
                files.stream()
                    .filter(file -> file.name().equals("slurm.conf"))
                    .map(file -> new SourceFile(file.name(), file.content()))
                    .toList())
            .site();
    OldSystem old = new OldSystem(reading.site(), "head", Instant.EPOCH);
    Set<String> outcomes = new HashSet<>();
    try (Lua lua = new Lua54()) {
      lua.openLibraries();
      lua.run(SLURM);
      slurm.queues().forEach(partition -> lua.run(partition(partition, slurm)));
      lua.run(
          files.stream()
              .filter(file -> file.name().equals("job_submit.lua"))
              .findAny()
              .orElseThrow()
              .content()
              .text());
      for (int count = 0; count < JOBS; count++) {
        Probe job = job(random);
        String expected = old.run(job).map(OldOutcome.Runs::queue).orElse("refused");
        assertThat(lua.eval("return submit(" + described(job) + ")")[0].toString())
            .as("%s: qsub %s", job.user().user(), job.options(Dialect.PBS))
            .isEqualTo(expected);
        outcomes.add(expected);
      }
    }
    assertThat(outcomes).contains("refused").hasSizeGreaterThan(1);
  }

  /** Its nodes hold any of the jobs, so that the queues' rules alone decide. */
  private static SiteReading site(Random random) {
    StringBuilder qmgr = new StringBuilder();
    for (String queue : QUEUES) {
      List<String> rules =
          new ArrayList<>(
              List.of(
                  "resources_max.walltime = " + (4 + random.nextInt(4)) + ":00:00",
                  "resources_min.walltime = " + (1 + random.nextInt(3)) + ":00:00",
                  "resources_max.nodect = " + (1 + random.nextInt(3)),
                  "resources_max.procct = " + (2 + random.nextInt(5)),
                  "resources_max.mem = " + (1 + random.nextInt(4)) + "gb",
                  "resources_default.walltime = " + (1 + random.nextInt(4)) + ":00:00",
                  pick(
                      List.of(
                          "resources_min.procct = 2",
                          "resources_min.nodect = 2",
                          "resources_min.mem = 2gb"),
                      random),
                  "resources_default."
                      + pick(
                          List.of("mem = 1gb", "mem = 2gb", "nodes = 1", "nodes = 2:ppn=2"),
                          random),
                  "acl_user_enable = True\nacl_users = " + pick(USERS, random) + ",cy"));
      rules.removeIf(
          rule -> random.nextInt(queue.equals("feed") && !rule.contains("default") ? 8 : 3) > 0);
      if (queue.equals("feed")) {
        rules.addAll(List.of("queue_type = Route", "route_destinations = a,b,c"));
      } else {
        rules.addAll(
            List.of("queue_type = Execution", "from_route_only = " + (random.nextInt(4) == 0)));
      }
      rules.addAll(List.of("enabled = True", "started = True"));
      qmgr.append("create queue ").append(queue).append('\n');
      rules.stream()
          .flatMap(String::lines)
          .forEach(rule -> qmgr.append("set queue %s %s\n".formatted(queue, rule)));
    }
    qmgr.append("set server default_queue = feed\nset server scheduling = True\n");
    qmgr.append(
        pick(
            List.of(
                "",
                "set server resources_default.walltime = 1:00:00\n",
                "set server resources_default.nodes = 1\n",
                "set server resources_max.walltime = 5:00:00\n"),
            random));
    String nodes =
        IntStream.range(0, 4)
            .mapToObj(
                "n%d\n     state = free\n     np = 8\n     status = physmem=64gb\n\n"::formatted)
            .collect(joining());
    return SiteReader.of(
        List.of(SourceFile.of("qmgr.txt", qmgr.toString()), SourceFile.of("pbsnodes.txt", nodes)));
  }

  private static Probe job(Random random) {
    Probe job =
        Probe.of(
            new Account(
                pick(USERS, random), 1000, "staff", 1000, List.of("staff"), "/", "/bin/sh"));
    if (random.nextBoolean()) {
      job = job.with(Wish.QUEUE, pick(QUEUES, random));
    }
    if (random.nextBoolean()) {
      job = job.with(Wish.MINUTES, 60 * (1 + random.nextInt(8)) + random.nextInt(3) - 1);
    }
    return switch (random.nextInt(4)) {
      case 0 -> job.with(Wish.NODES, 1 + random.nextInt(4));
      case 1 -> job.with(Wish.CPUS_ON_ONE_NODE, 1 + random.nextInt(8));
      // --mem is for each node, and means what mem does only on one.
      case 2 ->
          job.with(Wish.NODES, 1)
              .with(Wish.MEGABYTES, 1024 * (1 + random.nextInt(4)) + random.nextInt(2));
      default -> job;
    };
  }

  /** As sbatch describes it to slurmctld. */
  private static String described(Probe job) {
    Map<Wish, String> fields =
        Map.of(
            Wish.QUEUE, "partition = '%s'",
            Wish.MINUTES, "time_limit = %s",
            Wish.NODES, "min_nodes = %1$s, max_nodes = %1$s, min_cpus = %1$s",
            Wish.CPUS_ON_ONE_NODE,
                "min_nodes = 1, max_nodes = 1, num_tasks = %1$s, min_cpus = %1$s",
            Wish.MEGABYTES, "min_mem_per_node = %s");
    return job.wishes().entrySet().stream()
        .map(wish -> fields.get(wish.getKey()).formatted(wish.getValue()) + ", ")
        .collect(joining("", "{ ", "user_name = '" + job.user().user() + "' }"));
  }

  private static String partition(Queue partition, Site slurm) {
    return "partitions['%s'] = { state_up = 3, flag_default = %d, max_time = %s, max_nodes = %s }"
        .formatted(
            partition.name(),
            slurm.list(Site.DEFAULT_QUEUES).contains(partition.name()) ? 1 : 0,
            partition
                .maximum()
                .get(Bounds.WALLTIME)
                .map(time -> Long.toString(time.toMinutes()))
                .orElse("slurm.INFINITE"),
            partition.maximum().get(Bounds.NODES).map(String::valueOf).orElse("slurm.INFINITE"));
  }

  private static String pick(List<String> names, Random random) {
    return names.get(random.nextInt(names.size()));
  }
}
