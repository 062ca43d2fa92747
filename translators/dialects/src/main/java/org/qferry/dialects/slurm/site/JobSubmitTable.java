package org.qferry.dialects.slurm.site;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.constraint.Constraints;
import org.qferry.grammars.site.LuaField;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Reads back the table at the top of the job_submit.lua that convert writes. */
final class JobSubmitTable {
  private static final String BEGIN = "-- BEGIN SITE TABLE";
  private static final String END = "-- END SITE TABLE";

  record Entry(Written setting, LuaField field) {
    List<String> list() {
      return field.fields().stream().map(LuaField::value).toList();
    }
  }

  private record Target(SettingsDraft<Queue> queue, Entry entry) {}

  private final SourceFile file;
  private final int offset;
  private final SiteDraft draft;
  private final Ledger ledger;

  private JobSubmitTable(SourceFile file, int offset, SiteDraft draft) {
    this.file = file;
    this.offset = offset;
    this.draft = draft;
    this.ledger = draft.ledger();
  }

  static void read(SourceFile file, SiteDraft draft) {
    int start = file.raw().indexOf('{', file.raw().indexOf(BEGIN));
    int end = file.raw().indexOf(END);
    if (!file.raw().contains(BEGIN) || start < 0 || end < start) {
      draft
          .ledger()
          .report(
              SiteCode.UNUSED_FILE.note(
                  new Origin.WholeFile(file.path()),
                  "qferry does not run Lua, so it does not know what this file does to jobs"));
      return;
    }
    try {
      new JobSubmitTable(file, start, draft)
          .site(LuaField.parseTable(file.raw().substring(start, end)));
    } catch (SyntaxException mistake) {
      draft
          .ledger()
          .report(
              SiteCode.SITE_SYNTAX.error(
                  file.span(start + mistake.start(), start + mistake.end()),
                  "cannot read the site table: " + mistake.getMessage()));
    }
  }

  private void site(List<LuaField> fields) {
    Rules<Entry> rules =
        new Rules<Entry>("the site table")
            .on("queues", (it, s) -> it.field().fields().forEach(this::queue))
            .on(
                "default_queues",
                (it, s) -> draft.site().set(Site.DEFAULT_QUEUES, it.list(), s.place()))
            .on("arches", (it, s) -> arches(it))
            .on("memory_unknown", (it, s) -> forgetMemory(SettingValues.truth(s.value())))
            .on(
                "default_project",
                (it, s) -> draft.site().set(Policy.DEFAULT_PROJECT, s.value(), s.place()))
            .on(
                "max_array_running",
                (it, s) ->
                    draft
                        .site()
                        .set(Site.MAX_ARRAY_RUNNING, SettingValues.count(s.value()), s.place()))
            .on("aliases memory_limits_apart disk_unknown past_use", SlurmSite.passedOn());
    new JobSubmitParties(draft, this::entries).addTo(rules);
    entries("", fields).forEach(entry -> rules.apply(entry, entry.setting(), ledger));
  }

  private void arches(Entry entry) {
    Set<String> arches = Set.copyOf(entry.list());
    for (SettingsDraft<Node> node : draft.nodes()) {
      node.list(Node.FEATURES).stream()
          .filter(arches::contains)
          .findFirst()
          .ifPresent(arch -> node.set(Node.ARCH, arch, entry.setting().place()));
    }
  }

  private void forgetMemory(boolean unknown) {
    if (unknown) {

      draft.nodes().forEach(node -> node.unset(Node.MEMORY, SlurmSite.DEFAULT));
    }
  }

  private void queue(LuaField row) {
    String name = row.name().orElse("");
    Optional<SettingsDraft<Queue>> queue = draft.findQueue(name);
    if (queue.isEmpty()) {
      ledger.report(
          SiteCode.UNDEFINED_NAME
              .warning(place(row), "slurm.conf has no partition " + name)
              .withRemedy("Rename this entry, or remove it."));
      return;
    }
    Rules<Target> rules =
        new Rules<Target>("a queue in the site table")
            .on("routes", list(Queue.ROUTES))
            .on("users", list(Queue.USERS))
            .on("denied_users", list(Queue.DENIED_USERS))
            .on(
                "groups",
                (it, s) -> {
                  list(Queue.GROUPS).apply(it, s);
                  it.queue().set(Queue.USERS_OR_GROUPS, true, s.place());
                })
            .on(
                "job_groups",
                (it, s) -> {
                  list(Queue.GROUPS).apply(it, s);
                  it.queue().set(Queue.JOB_GROUP_ONLY, true, s.place());
                })
            .on("job_group_only", flag(Queue.JOB_GROUP_ONLY))
            .on(
                "max_queued",
                (it, s) ->
                    it.queue().set(Queue.MAX_QUEUED, SettingValues.count(s.value()), s.place()))
            .on(
                "max_queued_per_user",
                (it, s) ->
                    it.queue()
                        .set(Queue.MAX_QUEUED_PER_USER, SettingValues.count(s.value()), s.place()))
            .on("default_up_to walltime_optional", SlurmSite.passedOn())
            .on("sizeless_is_one_cpu", flag(Queue.SIZELESS_JOB_IS_ONE_CPU))
            .on("routed_only", flag(Queue.ROUTED_ONLY))
            .on("batch_only", flag(Queue.BATCH_ONLY))
            .on("interactive_only", flag(Queue.INTERACTIVE_ONLY))
            .on(
                "no_exclusive",
                (it, s) ->
                    it.queue()
                        .set(Queue.EXCLUSIVE_ALLOWED, !SettingValues.truth(s.value()), s.place()))
            .on("min", (it, s) -> apply(bounds(Queue.MINIMUM), it))
            .on("max", (it, s) -> apply(bounds(Queue.MAXIMUM), it))
            .on("defaults assumes", (it, s) -> apply(defaults(), it));
    entries(name, row.fields())
        .forEach(entry -> rules.apply(new Target(queue.get(), entry), entry.setting(), ledger));
  }

  private void apply(Rules<SettingsDraft<Queue>> rules, Target target) {
    entries(target.queue().name(), target.entry().field().fields())
        .forEach(entry -> rules.apply(target.queue(), entry.setting(), ledger));
  }

  private static Rules.Action<Target> list(Key<Queue, List<String>> key) {
    return (it, setting) -> it.queue().set(key, it.entry().list(), setting.place());
  }

  private static Rules.Action<Target> flag(Key<Queue, Boolean> key) {
    return (it, setting) ->
        it.queue().setSwitch(key, SettingValues.truth(setting.value()), setting.place());
  }

  private static Rules<SettingsDraft<Queue>> bounds(Key<Queue, Settings<Bounds>> side) {
    return new Rules<SettingsDraft<Queue>>("min or max")
        .on(
            "minutes",
            (queue, s) -> queue.set(side, Bounds.WALLTIME, minutes(s.value()), s.place()))
        .on(
            "nodes",
            (queue, s) -> queue.set(side, Bounds.NODES, SettingValues.count(s.value()), s.place()))
        .on(
            "cpus",
            (queue, s) -> queue.set(side, Bounds.CPUS, SettingValues.count(s.value()), s.place()))
        .on(
            "gpus",
            (queue, s) -> queue.set(side, Bounds.GPUS, SettingValues.count(s.value()), s.place()))
        .on(
            "memory",
            (queue, s) ->
                queue.set(side, Bounds.MEMORY, SettingValues.megabytes(s.value()), s.place()))
        .on(
            "memory_per_task",
            (queue, s) ->
                queue.set(
                    side,
                    Bounds.MEMORY_PER_PROCESS,
                    SettingValues.megabytes(s.value()),
                    s.place()));
  }

  private static Rules<SettingsDraft<Queue>> defaults() {
    return new Rules<SettingsDraft<Queue>>("defaults")
        .on("arch", usual(Hosts.ARCH, text -> text))
        .on("features", usual(Hosts.SELECTION, Constraints::parse))
        .on("minutes", usual(Limits.WALLTIME, JobSubmitTable::minutes))
        .on(
            "memory_per_node memory",
            usual(
                Resources.MEMORY, text -> new MemoryRequest.PerNode(SettingValues.megabytes(text))))
        .on(
            "memory_per_cpu",
            usual(
                Resources.MEMORY, text -> new MemoryRequest.PerCpu(SettingValues.megabytes(text))))
        .on("memory_per_task", usual(Resources.MEMORY_PER_PROCESS, SettingValues::megabytes))
        .on("account", usual(Labels.ACCOUNT, text -> text))
        .on("qos", usual(Labels.QOS, text -> text))
        .on("requeue", usual(Timing.RERUNNABLE, SettingValues::truth))
        .on(
            "exclusive",
            usual(
                Resources.SHARING,
                text -> SettingValues.choice(text, Map.of("TRUE", Resources.Sharing.EXCLUSIVE))))
        .on("nodes", size(Chunk.NODES, text -> Count.exactly(SettingValues.count(text))))
        .on("tasks cpus", size(Chunk.TASKS, text -> Count.exactly(SettingValues.count(text))))
        .on("host", size(Chunk.HOST, text -> text))
        .on("tasks_per_node", size(Chunk.TASKS_PER_NODE, SettingValues::count))
        .on("part_of_size", SlurmSite.passedOn())
        .on("licenses", counted(Per.JOB))
        .on("gres", counted(Per.NODE));
  }

  private static <T> Rules.Action<SettingsDraft<Queue>> usual(
      Key<JobRequest, T> key, Rules.Reader<T> reader) {
    return (queue, setting) ->
        queue.addDefault(
            Queue.JOB_DEFAULTS,
            JobDefaults.request(key, reader.read(setting.value()), setting),
            setting.place());
  }

  private static <T> Rules.Action<SettingsDraft<Queue>> size(
      Key<Chunk, T> key, Rules.Reader<T> reader) {
    return (queue, setting) -> {
      Chunk chunk =
          soFar(queue).chunks().get(0).with(key, reader.read(setting.value()), setting.place());
      usual(Resources.CHUNKS, text -> List.of(chunk)).apply(queue, setting);
    };
  }

  private static Rules.Action<SettingsDraft<Queue>> counted(Per per) {
    return (queue, setting) -> {
      for (String item : SettingValues.names(setting.value())) {
        String[] fields = item.split(":", 2);
        int count = fields.length == 1 ? 1 : SettingValues.count(fields[1]);
        if (fields[0].equals("gpu")) {
          usual(Resources.GPUS, text -> List.of(new GpuRequest(count, per, Optional.empty())))
              .apply(queue, setting);
        } else {
          List<CountedResource> all = new ArrayList<>(soFar(queue).list(Resources.COUNTED));
          all.add(new CountedResource(fields[0], count, per));
          usual(Resources.COUNTED, text -> List.copyOf(all)).apply(queue, setting);
        }
      }
    };
  }

  private static JobRequest soFar(SettingsDraft<Queue> queue) {
    return JobRequest.empty(Dialect.SLURM).withDefaults(queue.list(Queue.JOB_DEFAULTS));
  }

  private static Duration minutes(String text) throws BadValue {
    return Duration.ofMinutes(SettingValues.count(text));
  }

  private List<Entry> entries(String subject, List<LuaField> fields) {
    return fields.stream()
        .map(
            field ->
                new Entry(
                    ledger.enter(
                        "job_submit.lua",
                        subject,
                        field.name().orElse(field.value()),
                        shown(field),
                        place(field)),
                    field))
        .toList();
  }

  private static String shown(LuaField field) {
    return field.fields().stream()
            .filter(each -> each.name().isEmpty())
            .map(LuaField::value)
            .collect(joining(","))
        + field.value();
  }

  private Span place(LuaField field) {
    return file.span(offset + field.start(), offset + field.end());
  }
}
